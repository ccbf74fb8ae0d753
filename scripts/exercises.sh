# Building and running what a reader writes: a chapter's exercise, or a program of their own.

export CLEARHEAD_EXERCISES=${CLEARHEAD_EXERCISES:-$root/exercises/yours}
[[ $CLEARHEAD_EXERCISES == /* ]] || CLEARHEAD_EXERCISES=$PWD/$CLEARHEAD_EXERCISES

require_utf8() { [[ ! -s $1 ]] || LC_ALL=C grep -qI '' "$1" || fail "save $1 as UTF-8, and try again"; }

# point_to NAME FILE tells exercises/CMakeLists.txt where the reader's file is.
point_to() {
    local pointer=$build/exercises/$1.hpp file=$2
    require_utf8 "$file"
    [[ $file == /* ]] || file=$PWD/$file
    mkdir -p "$build/exercises"
    grep -qsxF "#include \"$file\"" "$pointer" || echo "#include \"$file\"" >"$pointer"
}

build_yours() {
    set_up # here, where it can still ask before installing
    (build_targets "$@") </dev/null || fail "mend the first error above, and try again"
}

# Builds a target that holds all of the reader's functions.
build_on_all_yours() {
    local file
    for file in "$CLEARHEAD_EXERCISES"/[0-9][0-9]-*.cpp; do
        require_utf8 "$file"
    done
    build_yours "$1"
}

run_yours() {
    [[ $# -gt 0 ]] || fail "give it a command of clearhead's, as in: ./run yours translate"
    build_on_all_yours your_clearhead
    exec "$build/bin/your_clearhead" "$@"
}

run_program() {
    local target=your_program builder=build_yours
    case ${1:-} in
        --double) target=your_program_double && shift ;;
        --yours) target=your_program_on_yours builder=build_on_all_yours && shift ;;
    esac
    [[ ${1:-} != --double && ${1:-} != --yours ]] || fail "give only one of --double and --yours"
    [[ $# -gt 0 ]] || fail "name a C++ file, as in: ./run program first.cpp"
    [[ -f $1 ]] || fail "there is no file '$1'"
    point_to program "$1"
    "$builder" "$target"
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

# Prints how far the reader has come with one chapter's file, such as 03-attention.cpp.
progress_with() {
    local number=${1%%-*} file=$CLEARHEAD_EXERCISES/$1
    if [[ ! -e $file ]] || cmp -s "$file" "$root/exercises/blank/$1"; then
        echo "not started"
    elif ! (point_to "$number" "$file" && build_targets "your_check$number") </dev/null &>/dev/null; then
        echo "started, and does not compile"
    elif check_exercise "$number" "$file" &>/dev/null; then
        echo "done"
    else
        echo "started"
    fi
}

# What comes next is the first exercise that is under way, or else the one after the last that is done.
show_progress() {
    local blank name progress under_way='' untouched='' following=''
    [[ ! -d $CLEARHEAD_EXERCISES ]] || set_up
    for blank in "$root"/exercises/blank/*.cpp; do
        name=${blank##*/}
        progress=$(progress_with "$name")
        printf '%-22s %s\n' "${name%.cpp}" "$progress"
        case $progress in
            done) following='' ;;
            started*) under_way=${under_way:-$name} ;;
            *) following=${following:-$name} untouched=${untouched:-$name} ;;
        esac
    done
    name=${under_way:-${following:-$untouched}}
    name=${name#0}
    [[ -n $name ]] || { printf '\nYou have done them all.\n' && return; }
    printf '\nNext: ./run exercise %s\n' "${name%%-*}"
}

run_exercise() {
    local name number file
    [[ $# -gt 0 ]] || { show_progress && return; }
    if ! name=$(chapter_name "$1").cpp || [[ ! -f $root/exercises/blank/$name ]]; then
        fail "there is no exercise '$1'. ./run exercise lists them, each with its chapter's number"
    fi
    number=${name%%-*}
    shift
    case $#:$number in # these would train or measure, which makes a round slow
        0:14 | 0:2? | 0:3[3-9] | 0:40) set -- --by-hand ;;
        0:18) set -- --maps ;;
    esac
    file=$CLEARHEAD_EXERCISES/$name
    if [[ ! -e $file ]]; then
        mkdir -p "${file%/*}"
        cp "$root/exercises/blank/$name" "$file"
        say "Your file is $file. You can start on it while the rest builds."
    fi
    point_to "$number" "$file"
    build_yours "your_check$number" "your_ch$number"
    check_exercise "$number" "$file"
    heading "Chapter ${number#0}, on your code"
    "$build/bin/your_ch$number" "$@"
}
