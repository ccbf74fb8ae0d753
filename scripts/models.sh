# Fetching published models, with Hugging Face's own client.

# The hub's name for one of the book's models. Any other name stays as it is.
hub_name() {
    case $1 in
        gpt2) echo openai-community/gpt2 ;;
        bert) echo google-bert/bert-base-uncased ;;
        t5) echo google-t5/t5-small ;;
        flan-t5) echo google/flan-t5-small ;;
        smollm) echo HuggingFaceTB/SmolLM2-135M-Instruct ;;
        smollm-base) echo HuggingFaceTB/SmolLM2-135M ;;
        minilm) echo sentence-transformers/all-MiniLM-L6-v2 ;;
        granite) echo ibm-granite/granite-3.1-1b-a400m-instruct ;;
        *) echo "$1" ;;
    esac
}

# Prints the path of the client, which it installs if need be.
hub_client() {
    local place=$conda_home/hub
    if have hf; then
        echo hf
        return 0
    elif [[ ! -x $place/bin/hf ]] && ! conda_install "$root/scripts/environment-hub.yml" "$place"; then
        set_up_extras python3 python3-venv
        say "Clearhead needs Hugging Face's client, huggingface_hub, which will go into $place."
        confirm "Install it with pip?" || fail "nothing was installed"
        { python3 -m venv "$place" && "$place/bin/pip" install --quiet 'huggingface_hub>=1,<2'; } >&2 ||
            fail "cannot install Hugging Face's client; put its program, hf, on the PATH"
    fi
    echo "$place/bin/hf"
}

run_model() {
    [[ $# -eq 1 && -n $1 && $1 != -* ]] ||
        fail "the form is ./run model NAME: gpt2, bert, minilm, t5, flan-t5, smollm, smollm-base, granite, or OWNER/MODEL"
    local client name pattern folder
    client=$(hub_client)
    name=$(hub_name "$1")
    say "Fetching $name, unless it is here already. Its makers' licence applies."
    # Only what we read: a repository may hold the same weights in five other formats. One pattern
    # at a time, because versions of the client differ in how they take several.
    for pattern in '*.json' '*.jinja' 'model*.safetensors'; do
        folder=$("$client" download "$name" --quiet --exclude '*/*' --include "$pattern") ||
            fail "could not fetch $name"
    done
    if [[ -f $folder/modules.json ]]; then # how a sentence's vector is made
        "$client" download "$name" --quiet --include '*Pooling/config.json' >/dev/null ||
            fail "could not fetch $name"
    fi
    [[ -f $folder/config.json ]] || fail "$name has no config.json, so it is no model that we read"
    compgen -G "$folder/model*.safetensors" >/dev/null || fail "$name has no model.safetensors"
    echo "$folder"
}
