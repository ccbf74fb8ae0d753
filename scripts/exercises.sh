# Building and running what a reader writes: a chapter's exercise, or a program of their own.

# build_yours NAME FILE TARGETS... builds the targets of exercises/CMakeLists.txt from this file.
build_yours() {
    local pointer=$build/exercises/$1.hpp file=$2
    [[ $file == /* ]] || file=$PWD/$file
    [[ ! -s $file ]] || LC_ALL=C grep -qI '' "$file" || fail "save $2 as UTF-8, and try again"
    mkdir -p "$build/exercises"
    grep -qsxF "#include \"$file\"" "$pointer" || echo "#include \"$file\"" >"$pointer"
    set_up # here, where it can still ask before installing
    (build_targets "${@:3}") </dev/null || fail "mend the first error above, and try again"
}

run_program() {
    local target=your_program
    if [[ ${1:-} == --double ]]; then
        target=your_program_double
        shift
    fi
    [[ $# -gt 0 ]] || fail "name a C++ file, as in: ./run program first.cpp"
    [[ -f $1 ]] || fail "there is no file '$1'"
    build_yours program "$1" "$target"
    exec "$build/bin/$target" "${@:2}"
}

# check_exercise NUMBER FILE stops at the first of the chapter's exercises that does not pass.
check_exercise() {
    local check=$build/bin/your_check$1 id page verdict
    heading "The checks"
    while read -r id page; do
        verdict=$("$check" "$check" "$id" 1)
        case $verdict in
            passed) echo "$id: passed" && continue ;;
            failed*) printf '%s: %s\n\nNext: mend it in %s\n' "$id" "$verdict" "$2" ;;
            *) printf '%s: not started\n\nNext: write it in %s\n' "$id" "$2" ;;
        esac
        echo "It is explained in chapters/$page"
        return 1
    done < <(grep "^$1" "$root/exercises/blank/table.tsv" | cut -f 2,3 | uniq)
}

run_exercise() {
    local name number file
    if ! name=$(chapter_name "${1:-}").cpp || [[ ! -f $root/exercises/blank/$name ]]; then
        fail "chapters 1 to 18 have exercises. Name one by its number, as in: ./run exercise 3"
    fi
    number=${name%%-*}
    shift
    case $#:$number in # these two would train, which makes a round slow
        0:14) set -- --by-hand ;;
        0:18) set -- --maps ;;
    esac
    file=${CLEARHEAD_EXERCISES:-$root/exercises/yours}/$name
    if [[ ! -e $file ]]; then
        mkdir -p "${file%/*}"
        cp "$root/exercises/blank/$name" "$file"
        say "Your file is $file. You can start on it while the rest builds."
    fi
    build_yours "$number" "$file" "your_check$number" "your_ch$number"
    check_exercise "$number" "$file"
    heading "Chapter ${number#0}, on your code"
    "$build/bin/your_ch$number" "$@"
}
