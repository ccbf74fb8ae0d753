#include "21-position-schemes/comparison.hpp"

#include <fmt/format.h>

#include "clearhead/report/print.hpp"
#include "program/program.hpp"

namespace clearhead::ch21 {

void Comparison::add_flags(CommandLine& app) {
    add_options(app, "Train from three seeds, and show the mean and the range");
    app.add_option("--steps", steps, "Train every model for this many steps").within(1, 100'000);
    app.add_option("--learning-rate", learning_rate, "The peak rate for every model")
        .within(1e-6, 1.0);
    app.add_option("--data", data,
                   "A folder of German and English text with Multi30k's file names");
}

Task Comparison::read_text() const {
    print_heading("The corpus");
    fmt::print("\n");
    return text_task(example::multi30k_or_built_in(data, "de-en", "de-en"));
}

void Comparison::adjust(Task& task) const {
    task.training.threads = threads;
    if (learning_rate > 0) {
        task.training.learning_rate = learning_rate;
    }
    if (steps > 0) {
        task.training.steps = steps;
        task.training.warmup = steps / 10 + 1;
    }
}

void Comparison::run_seeds(const std::string& title, const std::string& measure,
                           const ScoreTable& table, const std::function<void(Size)>& run) const {
    print_heading(fmt::format("{}, one seed", title));
    fmt::print("\n{}\n", measure);
    run(seed);
    print_table(table.summary());
    if (full) {
        print_heading(fmt::format("{}, three seeds", title));
        fmt::print("\n{}: the mean and the range\n", measure);
        run(seed + 1);
        run(seed + 2);
        print_table(table.summary());
    }
}

}  // namespace clearhead::ch21
