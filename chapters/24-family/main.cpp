// Chapter 24: an encoder that fills in blanks, and a decoder that writes captions.

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "24-family/by_hand.hpp"
#include "24-family/results.hpp"
#include "24-family/writing.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch24;

namespace {

struct Options {
    example::Experiment experiment;
    std::vector<std::string> fills;
    std::optional<std::string> prompt;
    SamplingSettings sampling = {.temperature = 0.8};
    Size count = 5;
    Size samples = 300;
    Size steps = 0;
    std::string data;
    std::string model;
};

/// What is asked of the models, as ids.
struct Questions {
    std::vector<Blank> blanks;
    std::optional<Ids> prompt;
};

/// The reader's questions, or if there are none, one or two of ours for each model.
Questions read_questions(Options options, const Family& family) {
    if (options.fills.empty() && !options.prompt) {
        options.fills = {"A _ is playing with its ball.", "A _ is playing with her ball."};
        options.prompt = "";
    }
    const Tokenizer& words = *family.tokenizer;
    Questions questions;
    for (const std::string& text : options.fills) {
        questions.blanks.push_back(read_blank(text, words, family.encoder.config().max_length));
    }
    if (options.prompt) {
        questions.prompt = read_prompt(*options.prompt, words, family.decoder.config().max_length);
    }
    return questions;
}

void show_guesses(const Family& family, const Blank& blank) {
    constexpr Size shown = 5;
    const Tokenizer& words = *family.tokenizer;
    std::string read;  // as the model has it, so that the reader sees any <unk>
    for (Size i = 0; i + 1 < blank.sentence.size(); ++i) {
        read += " " + (i == blank.place ? "<mask>" : words.decode({blank.sentence[i]}));
    }
    fmt::print("\n {}\n", displayable(read));
    example::Table table = {{"word"}, {"p"}};
    for (const Guess& guess :
         best_guesses(fill_by_encoder(family.encoder, blank), words.size(), shown)) {
        table[0].push_back(words.decode({guess.token}));
        table[1].push_back(format_number(guess.probability, 3));
    }
    print_table(table);
}

void show_captions(const Options& options, const Family& family, const Ids& prompt) {
    const SamplingSettings& sampling = options.sampling;
    print_heading(fmt::format("Model-written captions: temperature {}, top-k {}",
                              sampling.temperature, sampling.top_k));
    fmt::print("\n");
    for (const Ids& caption :
         write_captions(family.decoder, prompt, options.count, sampling, options.experiment.seed)) {
        fmt::print("  {}\n", displayable(family.tokenizer->decode(caption)));
    }
}

void show_answers(const Options& options, const Family& family, const Questions& questions) {
    if (!questions.blanks.empty()) {
        print_heading("The encoder's guesses");
    }
    for (const Blank& blank : questions.blanks) {
        show_guesses(family, blank);
    }
    if (questions.prompt) {
        show_captions(options, family, *questions.prompt);
    }
}

Series validation_curve(const std::string& name, const Metrics& metrics) {
    Series curve{.name = name};
    for (const StepMetrics& step : metrics) {
        if (step.validation_loss) {
            curve.x.push_back(static_cast<double>(step.step));
            curve.y.push_back(*step.validation_loss);
        }
    }
    return curve;
}

Labels training_row(const std::string& name, const Model& model, const Metrics& metrics) {
    Size answers = 0;
    for (const StepMetrics& step : metrics) {
        answers += step.tokens;
    }
    return {name, std::to_string(model.parameters().count()), std::to_string(metrics.size()),
            std::to_string(answers), format_number(metrics.back().validation_loss.value_or(0), 2)};
}

void show_table(const Options& options, const std::string& file, const example::Table& table) {
    print_table(table);
    options.experiment.save(file, example::csv(table));
}

void show_training(const Options& options, Family& family, const Captions& captions) {
    const example::Experiment& experiment = options.experiment;
    const Effort effort{options.steps, experiment.seed, experiment.threads};
    fmt::print("{} captions of {} tokens in all, in a vocabulary of {}\n", captions.train.size(),
               token_count(captions.train), captions.tokenizer->size());
    const Metrics encoder = train_encoder(family.encoder, captions, effort);
    const Metrics decoder = train_decoder(family.decoder, captions, effort);
    if (!experiment.out.empty()) {
        save_family(family, experiment.out);
    }
    show_table(options, "training.csv",
               {{"model", "parameters", "steps", "tokens asked for", "validation loss"},
                training_row("encoder", family.encoder, encoder),
                training_row("decoder", family.decoder, decoder)});
    experiment.save(
        "loss.svg",
        to_svg(LinePlot{.title = "Two ways to learn from plain text",
                        .x_label = "step",
                        .y_label = "validation loss",
                        .series = {validation_curve("encoder: chosen tokens", encoder),
                                   validation_curve("decoder: next tokens", decoder)}}));
}

void show_results(const Options& options, const Family& family, const Captions& captions,
                  const FamilyScores& scores) {
    const Counts counts(captions.train, captions.tokenizer->size());
    print_heading("Filling blanks");
    fmt::print("\n{} blanks in the test text, one at a time\n", scores.encoder_blanks.blanks);
    show_table(options, "blanks.csv", blanks_table(scores, captions, counts));
    print_heading("Predicting the next token");
    fmt::print("\nAll {} tokens of the test text\n", token_count(captions.test));
    show_table(options, "next-token.csv", next_token_table(scores, captions, counts));
    print_heading("New or copied");
    fmt::print("\n{} captions for each setting, with no prompt\n", options.samples);
    show_table(
        options, "variety.csv",
        variety_table(family.decoder, captions, counts, options.samples, options.experiment.seed));
}

void show_seeds(const Options& options, const Captions& captions, const FamilyScores& first) {
    std::vector<FamilyScores> runs = {first};
    for (const Size seed : {options.experiment.seed + 1, options.experiment.seed + 2}) {
        const Effort effort{options.steps, seed, options.experiment.threads};
        Family family = new_family(captions.tokenizer, seed);
        train_encoder(family.encoder, captions, effort);
        train_decoder(family.decoder, captions, effort);
        runs.push_back(score(family, captions));
    }
    print_heading("Three seeds");
    show_table(options, "seeds.csv", seeds_table(runs));
}

void run_experiment(const Options& options) {
    print_heading("Training");
    fmt::print("\n");
    const Captions captions =
        captions_of(example::multi30k_or_built_in(options.data, "de-en", "de-en"));
    Family family = new_family(captions.tokenizer, options.experiment.seed);
    const Questions questions = read_questions(options, family);  // refuse now, not after training
    options.experiment.prepare();
    show_training(options, family, captions);
    const FamilyScores scores = score(family, captions);
    show_results(options, family, captions, scores);
    show_answers(options, family, questions);
    if (options.experiment.full) {
        show_seeds(options, captions, scores);
    }
}

void run_chapter(const Options& options) {
    require_valid(options.sampling);
    if (!options.model.empty()) {
        const Family family = load_family(options.model);
        show_answers(options, family, read_questions(options, family));
        return;
    }
    show_by_hand(options.sampling, options.experiment.seed);
    if (!options.experiment.by_hand) {
        run_experiment(options);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 24: an encoder fills in blanks, and a decoder writes captions.");
    app.add_option("--fill", options.fills, "Sentences with _ for one word, for the encoder");
    app.add_option("--prompt", options.prompt, "How the decoder's captions begin");
    app.add_option("--temperature", options.sampling.temperature, "Divides the logits; 0 is greedy")
        .show_default();
    app.add_option("--top-k", options.sampling.top_k,
                   "Draw from this many tokens; 0 for all, 1 is greedy")
        .within(0, 1'000'000);
    app.add_option("--count", options.count, "How many captions to show").within(1, 100);
    const Option model = app.add_option("--model", options.model,
                                        "Train nothing, and ask the models that --out saved here")
                             .existing_folder();
    options.experiment.add_options(app, "Train with two more seeds, and show the spread");
    app.option("--out").description("Write the tables, the plot and both models into this folder");
    app.add_option("--data", options.data, "A German-English corpus with Multi30k's file names");
    app.add_option("--steps", options.steps, "Train each model for this many steps")
        .within(1, 100'000);
    app.add_option("--samples", options.samples, "Captions for each row of the table of copies")
        .within(1, 1000);
    for (const char* training :
         {"--out", "--full", "--by-hand", "--data", "--steps", "--samples"}) {
        model.excludes(training);
    }
    app.footer(
        "Example: ch24 --out runs/family\n"
        "         ch24 --model runs/family --fill \"A man is _ a bike.\" --prompt \"Two dogs\" "
        "--top-k 5");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
