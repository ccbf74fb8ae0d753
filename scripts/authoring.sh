# The commands for those who write the book. They need Python.

require_program() { have "$1" || fail "this command needs $1, which is not installed"; }

require_python() {
    have python3 || set_up_extras python3
    require_program python3
}

book() {
    require_python
    (cd "$root" && python3 src/tools/book "$@" --build "$build")
}

run_pages() {
    build_targets all
    book sync "$@"
}

run_record() {
    build_targets all
    book record "$@"
}

run_bench() {
    local python
    build_targets clearhead gemm_peak ch39
    python=$(peer_python)
    "$python" "$root/tests/bench/compare.py" "$@"
}
