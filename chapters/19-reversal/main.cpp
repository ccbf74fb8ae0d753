// Chapter 19: an encoder-only model learns to reverse long sequences.

#include <map>

#include "19-reversal/mirror.hpp"
#include "19-reversal/trial.hpp"
#include "clearhead/report/print.hpp"
#include "common/experiment.hpp"
#include "common/tables.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch19;
using example::percent;
using example::Table;

namespace {

struct Options : example::Experiment {
    Task task;
    std::string recipe = "steady";
    bool table = false;
};

void show_one_run(const Options& options, const ReversalRecipe& recipe) {
    print_heading("Training");
    const Trial trial = try_recipe(options.task, recipe);
    fmt::print("\nLength {}, {} symbols, {} parameters\n", options.task.length,
               options.task.symbols, trial.parameters);
    fmt::print("rate {}, batch {}, beta2 {}, {} start, {}\n", recipe.rate, recipe.batch,
               recipe.adam.beta2, recipe.pytorch_start ? "PyTorch" : "Xavier",
               recipe.tutorial_model ? "deep head, one-hot input" : "linear head, embedded input");
    Table table = {{"step", "accuracy"}};
    const Size points = trial.curve.size();
    const Size every = 1 + points / 16;
    for (Size i = (points - 1) % every; i < points; i += every) {  // so that the last is shown
        const auto [step, accuracy] = trial.curve[i];
        table.push_back({std::to_string(step), percent(accuracy)});
    }
    print_table(table);
    fmt::print("\nmirror weight: {:.4f}\nvalidation accuracy: {}\ntest accuracy: {}\n",
               trial.mirror, percent(trial.valid), percent(trial.test));
    options.save("training.csv", example::csv(table));
}

/// Both recipes and three mixtures of them, at a size where the published model fails.
void show_collapse(const Options& options) {
    const Task& task = options.task;
    print_heading("The collapse");
    fmt::print("\nLength {}, {} symbols, seed {}\n", task.length, task.symbols, task.seed);
    Table table = {{"recipe", "rate", "batch", "beta2", "steps", "mirror weight", "test accuracy"}};
    const auto add_row = [&](const std::string& name, const ReversalRecipe& recipe) {
        fmt::print(stderr, "training: {}\n", name);  // a run can take minutes
        const Trial trial = try_recipe(task, recipe);
        table.push_back({name, format_number(recipe.rate, 4), std::to_string(recipe.batch),
                         format_number(recipe.adam.beta2, 3), std::to_string(trial.steps),
                         format_number(trial.mirror, 4), percent(trial.test)});
    };
    add_row("our recipe", ours);
    add_row("the tutorial's recipe", tutorial);
    add_row("ours but its rate", {.rate = tutorial.rate, .batch = ours.batch});
    add_row(
        "its model and Adam",
        {.rate = ours.rate, .batch = ours.batch, .adam = tutorial.adam, .tutorial_model = true});
    add_row("its model only", {.rate = ours.rate, .batch = ours.batch, .tutorial_model = true});
    print_table(table);
    options.save("collapse.csv", example::csv(table));
}

/// One recipe in every cell of the published table.
void show_all_cells(const Options& options, const std::string& name, const ReversalRecipe& recipe) {
    // For each number of symbols, the course report's accuracies at lengths 100, 150, ... 500.
    const std::map<Size, std::vector<double>> published = {
        {10, {100, 97.61, 85.27, 63.36, 41.85, 29.24, 24.46, 11.91, 10.40}},
        {20, {100, 48.11, 37.8, 24.47, 5.02, 4.99, 5.04, 5.00, 5.13}}};
    print_heading("All 18 cells");
    Table table = {{"symbols", "length", "steps", "published", name}};
    Task task = options.task;
    for (const auto& [symbols, accuracies] : published) {
        for (Size i = 0; i < accuracies.size(); ++i) {
            task.symbols = symbols;
            task.length = 100 + 50 * i;
            fmt::print(stderr, "training: length {}, {} symbols\n", task.length, symbols);
            const Trial trial = try_recipe(task, recipe);
            table.push_back({std::to_string(symbols), std::to_string(task.length),
                             std::to_string(trial.steps), percent(accuracies[i] / 100),
                             percent(trial.test, 3)});
        }
    }
    print_table(table);
    options.save("lengths.csv", example::csv(table));
}

void run_chapter(Options options) {
    const std::map<std::string, ReversalRecipe> recipes = {
        {"tutorial", tutorial}, {"ours", ours}, {"steady", steady}};
    options.task.seed = options.seed;
    options.task.threads = options.threads;
    options.prepare();
    show_by_hand();
    if (options.full) {
        show_collapse(options);
        show_all_cells(options, "our recipe", ours);
    } else if (options.table) {
        show_all_cells(options, options.recipe, recipes.at(options.recipe));
    } else if (!options.by_hand) {
        show_one_run(options, recipes.at(options.recipe));
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Task& task = options.task;
    CommandLine app("Chapter 19: one encoder block with one head learns to reverse its input.");
    options.add_options(app, "Run the collapse and all 18 cells (up to 30 minutes of one core)");
    app.add_flag("--table", options.table, "Run only the 18 cells, with the recipe given")
        .excludes("--full")
        .excludes("--by-hand");
    app.add_option("--length", task.length, "Symbols in a sequence (default 250)")
        .within(2, 1000)
        .excludes("--full")
        .excludes("--table");
    app.add_option("--symbols", task.symbols, "Different symbols (default 20)")
        .within(2, 1000)
        .excludes("--full")
        .excludes("--table");
    app.add_option("--recipe", options.recipe, "The recipe to train with (default steady)")
        .one_of({"ours", "steady", "tutorial"})
        .excludes("--full");
    app.add_option("--steps", task.steps, "The schedule's length (default 3900)")
        .within(1, 1'000'000);
    app.add_option("--sequences", task.sequences, "The most sequences in each of the three sets")
        .within(1, 50'000);
    app.footer("Example: ch19 --length 100 --symbols 10 --recipe tutorial");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
