// Chapter 31: five experiments on the inside of a trained model.

#include <optional>
#include <string>

#include "31-looking-inside/induction.hpp"
#include "31-looking-inside/pronoun.hpp"
#include "31-looking-inside/words.hpp"
#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/text/unicode.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch31;

namespace {

struct Options {
    Labels experiments{"neighbours", "lens", "knock-out"};
    std::string model;
    Labels words{"dog", "woman", "red", "three", "running", "street"};
    std::optional<std::string> text;
    Labels adjectives{"tired", "wide"};
    Size captions = 20;
    Size seed = 1;
    std::string figures;
};

/// The reader's sentence or ours. A translator's target is its own greedy translation.
Passage one_sentence(const TextModel& model, const Options& options) {
    require(!options.text || !normalise(visible(*options.text)).empty(), "the text is empty");
    if (const auto* network = std::get_if<Transformer>(&model.network)) {
        const Translator translator{*network, model.tokenizer};
        const Ids source = translator.encode(
            options.text.value_or("Zwei Kinder spielen mit einem Hund im Schnee."));
        return {source, translator.translate_ids(source, {.width = 1})};
    }
    const std::string text = options.text.value_or("The Eiffel Tower is in the city of Paris");
    return passage_of(model, {.source = {}, .target = {text}});
}

Passage captions(const TextModel& model, Size count) {
    Corpus pairs = built_in_corpus("de-en", Split::valid);
    require(count <= pairs.target.size(), "there are only {} captions", pairs.target.size());
    pairs.target.resize(count);
    return passage_of(model, pairs);
}

Canvas run_experiment(const std::string& name, const TextModel& model, const Options& options) {
    Random random(options.seed);
    if (name == "neighbours") {
        return show_neighbours(model, options.words);
    }
    if (name == "it") {
        return show_pronoun(model, options.adjectives, random);
    }
    if (name == "induction") {
        require(model.architecture() == Architecture::decoder_only,
                "'induction' needs a decoder-only model: --model \"$(./run model gpt2)\"");
        return show_induction(model, random);
    }
    require(model.architecture() != Architecture::encoder_only,
            "'{}' needs a model that predicts the next token; try 'neighbours' or 'it'", name);
    if (name == "lens") {
        return show_lens(model, one_sentence(model, options));
    }
    return show_knock_outs(model.model(), options.text ? one_sentence(model, options)
                                                       : captions(model, options.captions));
}

void declare(CommandLine& app, Options& options) {
    app.add_option("experiments", options.experiments, "Which to run")
        .one_of({"neighbours", "lens", "knock-out", "induction", "it"})
        .show_default();
    app.add_option("--model", options.model, "A model's folder, if not the shipped translator");
    app.add_option("--words", options.words, "Whose neighbours are found").show_default();
    const Option text = app.add_option("--text", options.text, "A sentence for lens and knock-out");
    app.add_option("--captions", options.captions, "How many captions knock-out is scored on")
        .within(1, 1000)
        .excludes(text)
        .show_default();
    app.add_option("--adjectives", options.adjectives, "One for the animal, one for the street")
        .expected(2)
        .show_default();
    app.add_option("--seed", options.seed, "Decides the random tokens and the controls");
    app.add_option("--figures", options.figures, "Write the pictures into this folder");
    app.footer(
        "Examples: ch31 neighbours lens --words Katze blau --text \"Zwei Kinder spielen.\"\n"
        "          ch31 induction --model \"$(./run model gpt2)\"\n"
        "          ch31 it --model \"$(./run model bert)\" --adjectives scared narrow");
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 31: five experiments on the inside of a trained model.");
    Options options;
    declare(app, options);
    return run_program(app, argc, argv, [&] {
        const TextModel model =
            open_model(options.model.empty() ? shipped_model_folder() : Path(options.model));
        if (!options.figures.empty()) {
            create_folder(options.figures);  // so that a bad one is refused before the work
        }
        for (const std::string& name : options.experiments) {
            const Canvas picture = run_experiment(name, model, options);
            if (!options.figures.empty()) {
                const auto kind = architecture_choices.name(model.architecture());
                write_file(Path(options.figures) / fmt::format("{}-{}.svg", name, kind),
                           picture.svg());
            }
        }
    });
}
