// Chapter 27: one batch shared between ranks. This program plays every rank itself, without MPI.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "13-optimiser/examples.hpp"
#include "27-many-machines/curve.hpp"
#include "27-many-machines/shares.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/clip.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

std::string rounded(double number) {
    return fmt::format("{:.4f}", number);
}

void show_by_hand() {
    print_heading("Two ranks, by hand");
    const ch27::Guesser model;
    const Examples examples = ch27::guesser_examples();
    const BatchSettings settings;
    const auto results = ch27::rank_results(model, examples, {0, 1}, settings, 2);
    const auto line = [](const std::string& name, const BatchResult& result) {
        const Matrix& g = result.gradients[0];
        return Labels{name, rounded(result.loss), rounded(g(0, 0)), rounded(g(0, 1))};
    };
    print_table({{"", "loss", "gradient for A", "gradient for B"},
                 line("rank 0: A A A", results[0]),
                 line("rank 1: B", results[1]),
                 line("their sum", ch27::add_up(results)),
                 line("one process", batch_gradients(model, examples, {0, 1}, settings))});
}

void show_transformer(Size ranks) {
    print_heading("A Transformer, with dropout");
    const Transformer model = ch13::small_model();
    const Examples examples = ch13::small_examples();
    const Batch batch{0, 1, 2, 3, 4};
    const BatchSettings settings{.dropout = 0.1F, .key = 27};
    const auto results = ch27::rank_results(model, examples, batch, settings, ranks);
    const std::vector<Batch> shares = split_batch(examples, batch, ranks);
    const BatchResult sum = ch27::add_up(results);
    const BatchResult whole = batch_gradients(model, examples, batch, settings);

    std::vector<Labels> table{{"", "sentences", "loss", "gradient length"}};
    const auto add = [&](const std::string& name, const Batch& share, BatchResult result) {
        table.push_back({name, fmt::format("[{}]", fmt::join(share, " ")), rounded(result.loss),
                         rounded(clip_gradients(result.gradients, 0))});
    };
    for (Size rank = 0; rank < ranks; ++rank) {
        add(fmt::format("rank {}", rank), shares[rank], results[rank]);
    }
    add("their sum", batch, sum);
    add("one process", batch, whole);
    print_table(table);
    fmt::print("\nOver all {} weights, the last two gradients differ by at most {:.6f}.\n",
               model.parameters().count(),
               ch27::largest_difference(sum.gradients, whole.gradients));
}

Series loss_curve(const std::string& folder) {
    Series curve{.name = Path(folder).filename().string(), .y = ch27::read_losses(folder)};
    for (Size step = 1; step <= curve.y.size(); ++step) {
        curve.x.push_back(static_cast<double>(step));
    }
    return curve;
}

void compare_runs(const Series& a, const Series& b, const std::string& figures) {
    const Size steps = a.y.size();
    require(steps == b.y.size(), "one run has {} steps and the other {}", steps, b.y.size());
    print_heading("Two learning curves");
    std::vector<Labels> table{{"step", a.name, b.name}};
    double gap = 0;
    for (Size i = 0; i < steps; ++i) {
        gap = std::max(gap, std::abs(a.y[i] - b.y[i]));
        if (i == 0 || (steps - 1 - i) % std::max<Size>(steps / 6, 1) == 0) {
            table.push_back({std::to_string(i + 1), rounded(a.y[i]), rounded(b.y[i])});
        }
    }
    print_table(table);
    fmt::print("\nThe largest gap at any step is {:.5f}.\n", gap);
    if (!figures.empty()) {
        write_file(Path(figures) / "curves.svg",
                   to_svg(LinePlot{.title = "Two runs, one drawn over the other",
                                   .x_label = "step",
                                   .y_label = "loss per token",
                                   .series = {a, b}}));
    }
}

}  // namespace

int main(int argc, char** argv) {
    int ranks = 3;
    std::vector<std::string> runs;
    std::string figures;
    CommandLine app("Chapter 27: one batch, shared between processes.");
    app.add_option("--ranks", ranks, "How many ranks share the Transformer's batch");
    const Option compare =
        app.add_option("--compare", runs, "Instead, compare two folders of clearhead train")
            .expected(2);
    app.add_option("--figures", figures, "Write their curves to this folder").needs(compare);
    app.footer("Examples:\n  ch27 --ranks 7\n  ch27 --compare runs/one runs/two");

    return run_program(app, argc, argv, [&] {
        require(1 <= ranks && ranks <= 64, "--ranks must be from 1 to 64, not {}", ranks);
        if (runs.empty()) {
            show_by_hand();
            show_transformer(static_cast<Size>(ranks));
        } else {
            compare_runs(loss_curve(runs[0]), loss_curve(runs[1]), figures);
        }
    });
}
