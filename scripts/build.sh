# Building with CMake and testing with CTest.

# What one compiler may need for a file that uses xtensor, with room to spare.
megabytes_per_job=1500

# Prints the memory that is free for us, within a container's limit. Prints nothing if unknown.
available_megabytes() {
    local name kilobytes limit megabytes=''
    if [[ -r /proc/meminfo ]]; then
        while read -r name kilobytes _; do
            [[ $name != MemAvailable: ]] || megabytes=$((kilobytes / 1024))
        done </proc/meminfo
    elif limit=$(sysctl -n hw.memsize 2>/dev/null); then
        megabytes=$((limit / 1048576))
    fi
    for name in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
        [[ -r $name ]] || continue
        limit=$(<"$name")
        if [[ $limit != max ]] && ((limit / 1048576 < megabytes)); then
            megabytes=$((limit / 1048576))
        fi
    done
    echo "$megabytes"
}

# One job a core, or fewer if memory is short.
build_jobs() {
    local jobs megabytes
    # Only nproc knows a container's share of the cores, and macOS has only getconf.
    jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
    megabytes=$(available_megabytes)
    if [[ -n $megabytes ]] && ((megabytes / megabytes_per_job < jobs)); then
        jobs=$((megabytes / megabytes_per_job))
    fi
    echo "${CLEARHEAD_JOBS:-$((jobs > 1 ? jobs : 1))}"
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# A build folder that has been copied or moved would go on compiling the sources at its old place.
forget_old_place() {
    local line here moved=false
    [[ -f $build/CMakeCache.txt ]] || return 0
    while IFS= read -r line; do
        case $line in
            CMAKE_HOME_DIRECTORY:*) here=$root ;;
            CMAKE_CACHEFILE_DIR:*) here=$build ;;
            *) continue ;;
        esac
        [[ ${line#*=} -ef $here ]] || moved=true
    done <"$build/CMakeCache.txt"
    if [[ $moved == true ]]; then
        say "$build was made in another place, so the build starts afresh."
        rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$build/build.ninja" "$build/Makefile"
    fi
}

configure_in() {
    local command=(cmake -S "$root" -B "$1") option
    if [[ ! -f $1/CMakeCache.txt ]] && have ninja; then
        command+=(-G Ninja)
    fi
    ! on_macos || command+=(-DBLA_VENDOR=Apple)
    for option in ${CLEARHEAD_CMAKE_ARGS:-}; do
        command+=("$option")
    done
    "${command[@]}"
}

# Builds the targets named, or everything.
build_targets() {
    forget_old_place
    set_up
    if ! is_configured || [[ -n ${CLEARHEAD_CMAKE_ARGS:-} ]]; then
        configure_in "$build" >&2 || fail "CMake could not configure the build; see docs/setup.md"
    fi
    [[ $# -gt 0 ]] || set -- all
    cmake --build "$build" --parallel "$(build_jobs)" --target "$@" >&2 || fail "the build failed"
}

run_tests() {
    build_targets all
    ctest --test-dir "$build" --output-on-failure --no-tests=error "$@"
}

# The command that the build makes.
clearhead() { "$build/bin/clearhead" "$@"; }
