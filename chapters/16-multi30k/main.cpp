// Chapter 16: BLEU, and a translator trained on Multi30k.

#include <algorithm>
#include <string>
#include <vector>

#include "16-multi30k/history.hpp"
#include "16-multi30k/report.hpp"
#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/translation_run.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/bleu.hpp"
#include "clearhead/text/mteval.hpp"
#include "clearhead/text/unicode.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

struct Options {
    std::string hypothesis = "A man eats lunch to a restaurant .";
    std::string reference = "A man in a restaurant having lunch .";
    bool train = false;
    std::string model;
    std::string data;
    std::string preset;
    Size steps = 0;
    std::string out;
    std::string figures;
};

std::string words_of(const std::string& sentence) {
    std::string text;
    for (const std::string& word : split_13a(sentence)) {
        text += (text.empty() ? "" : " | ") + word;
    }
    return text;
}

void show_bleu(const std::string& hypothesis, const std::string& reference) {
    require(is_utf8(hypothesis) && is_utf8(reference), "the sentences must be UTF-8 text");
    const Bleu bleu = corpus_bleu({hypothesis}, {reference});
    print_heading("BLEU by hand");
    print_table({{"hypothesis", words_of(hypothesis)}, {"reference", words_of(reference)}});
    std::vector<Labels> table = {{"n", "n-grams", "precision, %"}};
    for (Size n = 1; n <= bleu.precisions.size(); ++n) {
        const Size n_grams = std::max(bleu.hypothesis_length + 1, n) - n;
        table.push_back({std::to_string(n), std::to_string(n_grams),
                         format_number(bleu.precisions.at(n - 1), 1)});
    }
    print_table(table);
    fmt::print("\nBrevity penalty {:.4f}, for {} words against {}\n{}\n", bleu.brevity_penalty,
               bleu.hypothesis_length, bleu.reference_length, to_string(bleu));
}

void show_shape() {
    print_heading("The tiny model");
    const Transformer model(preset("tiny").model);
    std::vector<Labels> table = {{"part", "parameters"}};
    for (const char* part : {"embedding", "encoder.0", "encoder", "decoder.0", "decoder"}) {
        Size count = 0;
        for (const Parameter& parameter : model.parameters().all()) {
            count += parameter.name.starts_with(part) ? parameter.tensor.value().size() : 0;
        }
        table.push_back({part, std::to_string(count)});
    }
    table.push_back({"whole model", std::to_string(model.parameters().count())});
    print_table(table);
}

Corpus read_text(const Options& options, Split split) {
    return options.data.empty() ? built_in_corpus("de-en", split)
                                : read_split(options.data, "de-en", split);
}

/// Sentences written for this chapter: three like Multi30k's captions, and two unlike them.
Lines own_sentences() {
    return {"Zwei Kinder spielen mit einem roten Ball am Strand.",
            "Eine alte Frau, die einen blauen Hut trägt, verkauft Obst auf dem Markt.",
            "Ein Hund ist über einen kleinen Zaun gesprungen.",
            "Ich habe gestern meinen Schlüssel verloren.",
            "Die Regierung will die Steuern im nächsten Jahr senken."};
}

void report(const Options& options, const Translator& translator, const Metrics& metrics,
            const Corpus& test) {
    const bool synthetic = options.data.empty();
    ch16::show_losses(metrics);
    ch16::show_translations(translator, synthetic
                                            ? Lines(test.source.begin(), test.source.begin() + 3)
                                            : own_sentences());
    ch16::show_scores(translator, test);
    if (synthetic) {
        fmt::print("\nThe built-in corpus is synthetic: its scores say nothing about real text.\n");
    }
    if (!options.figures.empty()) {
        write_file(Path(options.figures) / "curves.svg", curves_svg(metrics));
    }
}

TrainedTranslator train_new(const Options& options) {
    const char* usual = options.data.empty() ? "captions" : "tiny";
    TranslationRun run{.recipe = preset(options.preset.empty() ? usual : options.preset),
                       .train = read_text(options, Split::train),
                       .valid = read_text(options, Split::valid),
                       .folder = options.out,
                       .existing = Existing::resume};
    if (options.steps > 0) {
        run.recipe.training.steps = options.steps;
    }
    return train_translator(run);
}

void run_chapter(const Options& options) {
    if (!options.train && options.model.empty()) {
        require(options.data.empty() && options.figures.empty(),
                "--data and --figures need --train or --model");
        show_bleu(options.hypothesis, options.reference);
        show_shape();
        return;
    }
    const Corpus test = read_text(options, Split::test);  // if it is missing, say so at once
    if (options.train) {
        const TrainedTranslator trained = train_new(options);
        report(options, trained.translator, trained.state.metrics, test);
    } else {
        const Translator translator = load_translator(options.model);
        report(options, translator, ch16::read_metrics(Path(options.model) / "metrics.csv"), test);
    }
}

void add_options(CommandLine& app, Options& options) {
    const Option hypothesis =
        app.add_option("--hypothesis", options.hypothesis, "A translation to score");
    const Option reference =
        app.add_option("--reference", options.reference, "What it should have been");
    const Option train = app.add_flag("--train", options.train, "Train, translate and score");
    const Option model =
        app.add_option("--model", options.model, "Report on the run in this folder");
    app.add_option("--data", options.data, "Multi30k's folder (default: the synthetic corpus)");
    app.add_option("--preset", options.preset, "The recipe (default: tiny with --data)")
        .needs(train);
    app.add_option("--steps", options.steps, "Train for this many steps")
        .within(1, 10'000'000)
        .needs(train);
    app.add_option("--out", options.out, "Save the run in this folder, or resume it").needs(train);
    app.add_option("--figures", options.figures, "Write the run's loss curves to this folder");
    hypothesis.needs(reference).excludes(train).excludes(model);
    reference.needs(hypothesis);
    train.excludes(model);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    keep_freed_memory();
    CommandLine app("Chapter 16: how good is a translation?");
    add_options(app, options);
    app.footer(R"(Examples:
  ch16 --hypothesis "A dog runs on the grass." --reference "A dog is running on the grass."
  ch16 --train
  ch16 --model runs/multi30k-tiny --data data/multi30k)");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
