// Chapter 20: an encoder-only model learns to count letters.

#include <string>
#include <vector>

#include "20-letter-counting/by_hand.hpp"
#include "20-letter-counting/reports.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "common/tables.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch20;

namespace {

struct Options {
    example::Experiment experiment;
    std::string line = "ed by rank and file";
    std::string train;
    std::string dev;
    std::string task = "both";
    Size epochs = counting_training().epochs;
};

/// A shell or a page easily loses the spaces at a line's end, so this one line may be short.
std::string filled_with_spaces(std::string line) {
    const Size length = letter_ids(line).size();
    require(length > 0 && length <= line_length,
            "the text must have from 1 to {} characters, not {}", line_length, length);
    line.resize(line_length, ' ');
    return line;
}

CountingText read_text(const Options& options, bool from_files) {
    if (!from_files) {
        return built_in_text(options.experiment.seed);
    }
    return {"the given files", read_counting_file(options.train), read_counting_file(options.dev)};
}

void show_text(const CountingText& text, const std::string& line) {
    print_heading("Lines of " + text.name);
    fmt::print("\n{} training lines and {} dev lines, of which {} are training lines too\n",
               text.train.size(), text.dev.size(), text.dev.size() - unseen_lines(text).size());
    if (line.size() < line_length) {
        fmt::print("\"{}\" has {} characters, so spaces are added at its end to make {}\n", line,
                   line.size(), line_length);
    }
}

/// One layer with one head: the last epoch's marks over three seeds.
Labels smallest_model_row(const CountingText& text, Task task, PositionScheme positions,
                          TrainingConfig config) {
    StackConfig shape = counting_model();
    shape.layers = shape.layer.heads = 1;
    shape.positions = positions;
    std::vector<double> accuracies;
    std::vector<double> f1s;
    for (Size run = 0; run < 3; ++run, ++config.seed) {
        const Confusion marks = train_counter(text, task, shape, config).epochs.back();
        accuracies.push_back(100 * marks.accuracy());
        f1s.push_back(marks.macro_f1());
    }
    return {name_of(task), positions == PositionScheme::none ? "none" : "sinusoids",
            example::spread_text(accuracies, 3), example::spread_text(f1s, 4)};
}

void run_tasks(const Options& options, const CountingText& text, const std::string& line) {
    const example::Experiment& experiment = options.experiment;
    TrainingConfig config = counting_training();
    config.epochs = options.epochs;
    config.seed = experiment.seed;
    config.threads = experiment.threads;
    example::Table table = {{"task", "positions", "accuracy (%)", "macro F1"}};
    for (const Task task : {Task::before, Task::anywhere}) {
        if (options.task != "both" && options.task != name_of(task)) {
            continue;
        }
        fmt::print(stderr, "training: counting {}\n", name_of(task));
        const Counter counter = train_counter(text, task, counting_model(), config);
        show_epochs(counter, text, task, experiment);
        print_heading(fmt::format("One line: {}, from {}", name_of(task), text.name));
        show_line(counter.model, line, task, experiment);
        if (experiment.full) {
            table.push_back(smallest_model_row(text, task, PositionScheme::sinusoidal, config));
            table.push_back(smallest_model_row(text, task, PositionScheme::none, config));
        }
    }
    if (experiment.full) {
        print_heading("One layer with one head");
        fmt::print("\nMean and range of three seeds after epoch {}, on {}\n", config.epochs,
                   text.name);
        print_table(table);
        experiment.save("models.csv", example::csv(table));
    }
}

void run_chapter(const Options& options, bool from_files) {
    const std::string line = filled_with_spaces(options.line);
    const CountingText text = read_text(options, from_files);
    options.experiment.prepare();
    show_by_hand();
    if (!options.experiment.by_hand) {
        show_text(text, options.line);
        run_tasks(options, text, line);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 20: an encoder counts the other occurrences of each character.");
    options.experiment.add_options(
        app, "Also train one layer with one head, with and without positions");
    app.add_option("text", options.line,
                   "Up to 20 letters and spaces for the trained model to count");
    const Option train = app.add_option("--train", options.train,
                                        "Lines of exactly 20 letters and spaces, to learn from");
    const Option dev = app.add_option("--dev", options.dev, "More such lines, to be marked on");
    train.needs(dev);
    dev.needs(train);
    app.add_option("--task", options.task, "Count earlier occurrences, all others, or both in turn")
        .one_of({"before", "anywhere", "both"});
    app.add_option("--epochs", options.epochs, "Passes over the training lines (default 10)")
        .within(1, 1000);
    app.footer("Example: ch20 --task before --out runs/counting \"a banana in a bag\"");
    return run_program(app, argc, argv, [&] { run_chapter(options, train.given()); });
}
