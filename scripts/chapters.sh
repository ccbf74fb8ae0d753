# Finding and running a chapter's program.

# Prints the name of a chapter's folder, such as 03-attention for 3 or 03. Fails if there is none.
chapter_name() {
    local number=$1 main
    [[ $number != [0-9] ]] || number=0$number
    [[ $number == [0-9][0-9] ]] || return 1
    for main in "$root/chapters/$number"-*/main.cpp; do
        [[ -f $main ]] || return 1
        basename "$(dirname "$main")"
    done
}

list_chapters() {
    say "The chapters are:"
    local main
    for main in "$root"/chapters/*/main.cpp; do
        say "  $(basename "$(dirname "$main")")"
    done
}

run_chapter() {
    local name number
    if ! name=$(chapter_name "${1:-}"); then
        list_chapters
        [[ $# -gt 0 ]] || fail "name a chapter by its number, as in: ./run chapter 3"
        fail "there is no chapter '$1'"
    fi
    number=${name%%-*}
    shift
    build_targets "ch$number"
    "$build/bin/ch$number" "$@"
}
