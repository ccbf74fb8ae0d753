# The first visit: Part I, a short training run and some translations.

part_one=(01 02 03 04 05 06 07 08 09 10)
# In the build folder, so that the tour can never replace a model that the reader trained.
tour_model=$build/tour/captions

walk_through_part_one() {
    local number name
    for number in "${part_one[@]}"; do
        name=$(chapter_name "$number")
        pause "chapter $number"
        build_targets "ch$number"
        heading "Chapter $number, explained in chapters/$name/README.md"
        "$build/bin/ch$number"
    done
}

train_on_captions() {
    pause "training"
    build_targets clearhead
    heading "Training on the built-in corpus of synthetic German and English captions"
    mkdir -p "$build/tour"
    clearhead train --out "$tour_model" --overwrite
}

translate_unseen_captions() {
    local captions=$root/data/captions translations=$build/tour/test.en
    heading "Translating captions that the model has never seen"
    clearhead translate --model "$tour_model" <"$captions/test.de" >"$translations"
    paste "$captions/test.de" "$translations" "$captions/test.en" | awk -F '\t' '
        NR <= 5 { printf "German     %s\nModel      %s\nReference  %s\n\n", $1, $2, $3 }'
    echo "BLEU on the synthetic test set, which is far easier than real text:"
    clearhead bleu "$captions/test.en" <"$translations"
}

translate_with_shipped_model() {
    local sentence translation
    pause "a model trained on real text"
    heading "Translating with data/models/de-en, which knows only photo captions (Multi30k)"
    for sentence in \
        "Eine Frau mit einem gelben Hut verkauft Obst auf einem Markt." \
        "Zwei Kinder spielen mit einem braunen Hund im Schnee." \
        "Ein alter Mann sitzt auf einer Bank und liest eine Zeitung."; do
        # Captured, because on a terminal the command would repeat the heading's warning each time.
        translation=$(clearhead translate <<<"$sentence")
        printf 'German     %s\nModel      %s\n\n' "$sentence" "$translation"
    done
}

suggest_next_steps() {
    local program model
    printf -v program %q "${build#"$PWD"/}/bin/clearhead"
    printf -v model %q "${tour_model#"$PWD"/}"
    heading "What next"
    cat <<END
Read the book      chapters/README.md, or ./run docs for the web site
Try your own input ./run chapter 3 --help
Write it yourself  ./run exercise 1
Translate          echo "Ein Hund läuft." | $program translate --model $model
Check everything   ./run test
Train on real text ./run multi30k
END
}

run_tour() {
    [[ $# -eq 0 ]] || fail "the tour takes no arguments"
    set_up
    walk_through_part_one
    train_on_captions
    translate_unseen_captions
    if [[ -d $root/data/models/de-en ]]; then
        translate_with_shipped_model
    fi
    suggest_next_steps
}
