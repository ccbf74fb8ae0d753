// Chapter 29: a GPT that learns from a text file, or from this book.

#include <fmt/format.h>

#include <sstream>
#include <string>
#include <vector>

#include "29-own-gpt/by_hand.hpp"
#include "29-own-gpt/scaling.hpp"
#include "clearhead/decode/generation.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/runs/data_choice.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/windows.hpp"
#include "common/experiment.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch29;

namespace {

struct Options {
    example::Experiment experiment;
    std::vector<std::string> files;
    std::string prompt = "## The idea\n\n";
    Size steps = 0;
};

Recipe recipe_for(const Options& options, Size bytes) {
    Recipe recipe = preset("text");
    recipe.training.seed = options.experiment.seed;
    recipe.training.threads = options.experiment.threads;
    if (options.steps == 0) {
        return fitted_to_text(recipe, bytes);
    }
    recipe.training.steps = options.steps;
    return fitted_to_text(recipe, bytes, {"steps"});
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

void show_training(const Options& options, const Documents& text, const Recipe& recipe) {
    const TrainedModel trained =
        train_model({.recipe = recipe, .train = text.train, .valid = text.valid});
    const TextModel& model = trained.model;
    const TrainingState& state = trained.state;
    print_heading("Training");
    print_table(
        {{"bytes", "held out", "vocabulary", "parameters", "steps", "bits per byte"},
         {std::to_string(total_bytes(text.train.target)),
          std::to_string(total_bytes(text.valid.target)), std::to_string(model.tokenizer->size()),
          std::to_string(model.model().parameters().count()), std::to_string(state.step()),
          format_number(held_out_bits(model, text, recipe.training.threads), 2)}});
    options.experiment.save("loss.svg", curves_svg(state.metrics));

    print_heading("Model-written text");
    const Generation how{.tokens = 120,
                         .sampling = {.temperature = 0.7, .top_p = 0.9},
                         .seed = options.experiment.seed};
    const std::string written = options.prompt + generate(model, options.prompt, how).text;
    fmt::print("\n");
    for (const std::string& line : lines_of(written)) {
        fmt::print("  > {}\n", displayable(line));
    }
}

void run_experiment(const Options& options) {
    const DataChoice data{.train = {.text = options.files.empty() ? book_pages() : options.files}};
    const Documents text = data.read_for_training();
    require(total_bytes(text.train.target) >= 1000, "the text must have over 1,000 bytes");
    const Recipe recipe = recipe_for(options, total_bytes(text.train.target));
    show_training(options, text, recipe);
    if (options.experiment.full) {
        const std::vector<Outcome> outcomes = scaling(text, recipe);
        print_heading("Scaling");
        print_table(scaling_table(outcomes));
        options.experiment.save("scaling.svg", scaling_svg(outcomes));
    }
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 29: a GPT that learns from a text file, or from this book.");
    Options options;
    options.experiment.add_options(app, "End with the scaling experiment");
    app.add_option("--text", options.files, "Files to learn from (default: the book's pages)");
    app.add_option("--prompt", options.prompt, "How the model's text begins");
    app.add_option("--steps", options.steps, "Train for this many steps").within(1, 1'000'000);
    app.footer("Example: ch29 --text poems.txt --prompt \"The sea\"");
    return run_program(app, argc, argv, [&] {
        options.experiment.prepare();
        show_by_hand();
        if (!options.experiment.by_hand) {
            run_experiment(options);
        }
    });
}
