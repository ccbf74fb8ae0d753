// Chapter 19: an encoder-only model learns to reverse long sequences.

#include <map>
#include <string>
#include <vector>

#include "19-reversal/mirror.hpp"
#include "19-reversal/studies.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch19;

namespace {

struct Options {
    example::Experiment experiment;
    Task task;
    Conditions conditions;
    std::string recipe = "steady";
    std::vector<std::string> borrowed;
    bool ablation = false;
    bool table = false;
};

std::map<std::string, ReversalRecipe> recipes() {
    return {{"tutorial", tutorial}, {"ours", ours}, {"steady", steady}};
}

ReversalRecipe chosen_recipe(const Options& options) {
    ReversalRecipe recipe = recipes().at(options.recipe);
    for (const std::string& setting : options.borrowed) {
        recipe = borrow(recipe, setting, options.recipe == "tutorial" ? ours : tutorial);
    }
    return recipe;
}

void run_chapter(const Options& options) {
    const example::Experiment& experiment = options.experiment;
    Conditions conditions = options.conditions;
    conditions.seed = experiment.seed;
    conditions.threads = experiment.threads;
    experiment.prepare();

    show_by_hand();
    if (experiment.full) {
        show_ablation({.length = 100, .symbols = 20}, conditions, experiment);
        show_against_published(conditions, experiment);
    } else if (options.ablation) {
        show_ablation(options.task, conditions, experiment);
    } else if (options.table) {
        show_all_cells(options.recipe, chosen_recipe(options), conditions, experiment);
    } else if (!experiment.by_hand) {
        show_one_run(options.task, chosen_recipe(options), conditions, experiment);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 19: one encoder block with one head learns to reverse its input.");
    options.experiment.add_options(
        app, "Run the ablation, the collapse and all 18 cells (about 30 minutes of one core)");
    app.add_option("--length", options.task.length, "Symbols in a sequence (default 250)")
        .within(2, 1000)
        .excludes("--full");
    app.add_option("--symbols", options.task.symbols, "Different symbols (default 20)")
        .within(2, 1000)
        .excludes("--full");
    app.add_option("--recipe", options.recipe, "The recipe to train with (default steady)")
        .one_of({"ours", "steady", "tutorial"})
        .excludes("--full");
    app.add_option("--borrow", options.borrowed,
                   "Take these settings from the tutorial's recipe, or for that one from ours")
        .one_of(setting_names())
        .excludes("--full");
    app.add_flag("--ablation", options.ablation, "Run only the ablation, at the size given")
        .excludes("--full")
        .excludes("--by-hand")
        .excludes("--recipe")
        .excludes("--borrow");
    app.add_flag("--table", options.table, "Run only the 18 cells, with the recipe given")
        .excludes("--full")
        .excludes("--by-hand")
        .excludes("--ablation")
        .excludes("--length")
        .excludes("--symbols");
    app.add_option("--steps", options.conditions.steps, "The schedule's length (default 3900)")
        .within(1, 1'000'000);
    app.add_option("--sequences", options.conditions.sequences,
                   "Cut the training, validation and test sets to this size at most")
        .within(1, 50'000);
    app.footer("Example: ch19 --length 100 --symbols 10 --borrow rate");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
