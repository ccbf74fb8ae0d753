// Chapter 28: from the paper's layer to Llama's, and what each change is worth.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "28-modern-block/by_hand.hpp"
#include "28-modern-block/ladder.hpp"
#include "clearhead/report/print.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch28;

namespace {

void run_experiment(const example::Experiment& experiment, const std::string& data, Size steps) {
    print_heading("Loss");
    fmt::print("\n");
    const example::Splits text = example::multi30k_or_built_in(data, "de-en", "de-en");
    std::vector<Rung> rungs = ladder();
    for (Size i = 0; i < (experiment.full ? 3 : 1); ++i) {
        climb(rungs, text, steps, experiment.seed + i, experiment.threads);
    }
    print_table(loss_table(rungs));
    print_heading("Cost");
    print_table(cost_table(rungs));
    experiment.save("loss.csv", example::csv(loss_table(rungs)));
    experiment.save("cost.csv", example::csv(cost_table(rungs)));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 28: from the paper's layer to Llama's, one change at a time.");
    example::Experiment experiment;
    std::string data;
    Size steps = 400;
    experiment.add_options(app, "Train each model with three seeds");
    app.add_option("--data", data, "A German-English corpus with Multi30k's file names");
    app.add_option("--steps", steps, "Train each model for this many steps")
        .within(5, 100'000)
        .show_default();
    app.footer("Example: ch28 --full");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        show_by_hand();
        experiment.save("activations.svg", activations_svg());
        if (!experiment.by_hand) {
            run_experiment(experiment, data, steps);
        }
    });
}
