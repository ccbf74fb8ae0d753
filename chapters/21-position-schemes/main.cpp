// Chapter 21: six ways to tell a model where its tokens stand, and how far each one stretches.

#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "21-position-schemes/by_hand.hpp"
#include "21-position-schemes/comparison.hpp"
#include "clearhead/models/choices.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/train/gradients.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch21;

namespace {

struct Options : Comparison {
    Labels positions = {"none", "sinusoidal", "learned", "relative", "rope", "alibi"};
    std::vector<Size> gains = {1};
};

/// One row of a table.
struct Entrant {
    std::string name;
    PositionScheme scheme;
    Size gain = 0;  // of a relative bias; 0 for the library's own
};

std::vector<Entrant> entrants_of(const Options& options) {
    std::vector<Entrant> entrants;
    for (const std::string& name : options.positions) {
        const PositionScheme scheme = position_choices.parse(name, "--positions");
        entrants.push_back({name, scheme});
        if (scheme == PositionScheme::relative) {
            for (const Size gain : options.gains) {
                entrants.push_back({fmt::format("(gain {})", gain), scheme, gain});
            }
        }
    }
    return entrants;
}

/// An EncoderOnly or a DecoderOnly that has learned the task.
template <typename Kind>
Kind trained(const Task& task, const Entrant& entrant, Size seed) {
    StackConfig config = task.model;
    config.positions = entrant.scheme;
    Kind model(config, seed);
    if (entrant.gain > 0) {
        for (EncoderLayer& layer : model.stack.encoder.layers) {
            layer.self_attention.positions.gain = static_cast<Real>(entrant.gain);
        }
    }
    learn(model, task, seed);
    return model;
}

ScoreTable table_for(const Task& task, Labels header, int decimals) {
    for (const Size stretch : stretches) {
        header.push_back(fmt::format("test at {}", stretch * task.length));
    }
    return {std::move(header), decimals};
}

SchemeScores neighbour_scores(const Task& task, const Entrant& entrant, Size seed) {
    const auto model = trained<EncoderOnly>(task, entrant, seed);
    SchemeScores scores{entrant.name, seed, {}};
    for (const Examples& test : task.tests) {
        scores.numbers.push_back(percent_right(model, test));
    }
    return scores;
}

SchemeScores text_scores(const DecoderOnly& model, const Task& task, const Entrant& entrant,
                         Size seed) {
    const Size threads = task.training.threads;
    SchemeScores scores{entrant.name, seed, {validation_loss(model, task.valid, threads)}};
    for (const Examples& test : task.tests) {
        scores.numbers.push_back(validation_loss(model, test, threads));
    }
    return scores;
}

/// The losses as a curve, with eight neighbouring positions averaged into each point.
Series curve_of(const std::string& name, const std::vector<double>& losses) {
    constexpr Size group = 8;
    Series curve{name};
    for (Size first = 0; first + group <= losses.size(); first += group) {
        const double* start = losses.data() + first;
        curve.x.push_back(static_cast<double>(first) + (group - 1) / 2.0);
        curve.y.push_back(std::accumulate(start, start + group, 0.0) / group);
    }
    return curve;
}

void compare_on_neighbours(const Options& options, Task task) {
    options.adjust(task);
    ScoreTable table = table_for(task, {"scheme"}, 1);
    options.run_seeds("Left neighbour", "Tokens right, in percent", table, [&](Size seed) {
        for (const Entrant& entrant : entrants_of(options)) {
            table.runs.push_back(neighbour_scores(task, entrant, seed));
        }
    });
    options.save("neighbours.csv", table.csv());
}

void compare_on_text(const Options& options, Task task) {
    options.adjust(task);
    ScoreTable table = table_for(task, {"scheme", fmt::format("validation at {}", task.length)}, 2);
    LinePlot plot{.title = fmt::format("Trained on positions 0 to {}", task.length - 1),
                  .x_label = "position in the window",
                  .y_label = "test loss per byte"};
    options.run_seeds("Running text", "Loss per byte", table, [&](Size seed) {
        for (const Entrant& entrant : entrants_of(options)) {
            const auto model = trained<DecoderOnly>(task, entrant, seed);
            table.runs.push_back(text_scores(model, task, entrant, seed));
            if (seed == options.seed && entrant.gain == 0 && !options.out.empty()) {
                plot.series.push_back(
                    curve_of(entrant.name, loss_by_position(model, task.tests.back())));
            }
        }
    });
    options.save("text.csv", table.csv());
    options.save("loss.svg", to_svg(plot));
}

void run_chapter(const Options& options) {
    entrants_of(options);  // refuses an unknown scheme before anything is printed
    options.prepare();
    show_schemes_by_hand();
    if (options.by_hand) {
        return;
    }
    const Task text = options.read_text();
    compare_on_neighbours(options, neighbour_task(options.seed));
    compare_on_text(options, text);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 21: six position schemes, at the training length and beyond it.");
    options.add_flags(app);
    app.add_option("--positions", options.positions, "The schemes to compare; all six by default");
    app.add_option("--gains", options.gains, "Other gains to try for the relative bias")
        .within(1, 10'000);
    app.footer("Example: ch21 --positions rope alibi --seed 2 --out runs/positions");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
