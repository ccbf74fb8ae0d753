# Fetching Multi30k, and training and scoring a model on it.

default_preset=sprint
multi30k=$root/data/multi30k

# fetch_multi30k FROM, where an empty FROM means the data set's own repository.
fetch_multi30k() {
    have cmake || set_up
    cmake "-DFROM=$1" -P "$root/cmake/fetch_multi30k.cmake"
}

require_value() { [[ -n ${2:-} && $2 != --* ]] || fail "$1 needs a value"; }

run_data() {
    local from=''
    [[ ${1:-} != --from=* ]] || set -- --from "${1#*=}" "${@:2}"
    if [[ ${1:-} == --from ]]; then
        require_value "$@"
        from=$2
        shift 2
    fi
    [[ $# -eq 0 ]] || fail "unexpected '$1'; the form is ./run data [--from DIR|URL]"
    fetch_multi30k "$from"
}

# translate_file MODEL INPUT OUTPUT
translate_file() { clearhead translate --model "$1" --beam 5 <"$2" >"$3"; }

# score_test_set MODEL PAIR
score_test_set() {
    local model=$1 source=${2%-*} target=${2#*-} test_set=$multi30k/raw/test_2016_flickr
    local translations=$model/test2016.$target
    say "Translating test2016 into $translations"
    replace_file "$translations" translate_file "$model" "$test_set.$source.gz"
    clearhead bleu "$test_set.$target.gz" <"$translations"
}

run_multi30k() {
    local from='' preset=$default_preset pair=de-en out='' train=(train --resume)
    while [[ $# -gt 0 ]]; do
        case $1 in
            --from=* | --preset=* | --pair=* | --out=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
            --from | --preset | --pair | --out)
                require_value "$@"
                printf -v "${1#--}" %s "$2" # sets the variable that has the option's name
                shift 2
                ;;
            -h | --help)
                show_help
                return
                ;;
            *)
                train+=("$1")
                shift
                ;;
        esac
    done
    if [[ -z $out ]]; then
        out=$root/runs/multi30k-$preset
        [[ $pair == de-en ]] || out+=-$pair
    fi

    set_up
    fetch_multi30k "$from"
    build_targets clearhead
    clearhead "${train[@]}" --data "$multi30k" --pair "$pair" --preset "$preset" --out "$out"
    score_test_set "$out" "$pair"
}
