// Chapter 22: the Performer's error, its cost, and how it trains beside exact attention.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "21-position-schemes/comparison.hpp"
#include "22-performer/by_hand.hpp"
#include "22-performer/cost.hpp"
#include "22-performer/error.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/train/gradients.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch21;
using namespace clearhead::ch22;

namespace {

struct Options : Comparison {
    Size features = 64;
    Size draws = 30;
    bool cost = false;
    Size longest = 8192;
};

void use_performer(Stack& stack, const StackConfig& config, Size features, Size seed) {
    use_self_attention(stack.encoder, performer(features, config.layer.key_width(), seed));
}

/// An EncoderOnly or a DecoderOnly that has learned the task. No features means exact attention.
template <typename Kind>
Kind trained(const Task& task, Size features, Size seed) {
    Kind model(task.model, seed);
    if (features > 0) {
        use_performer(model.stack, task.model, features, seed);
    }
    learn(model, task, seed);
    return model;
}

std::string name_of(Size features) {
    return features == 0 ? "exact" : fmt::format("{} features", features);
}

void compare_on_neighbours(const Options& options, Task task) {
    options.adjust(task);
    ScoreTable table{{"attention", "with sinusoids", "with no positions"}, 1};
    options.run_seeds("Left neighbour", "Test tokens right, in percent", table, [&](Size seed) {
        for (const Size features : {Size{0}, options.features}) {
            SchemeScores& scores =
                table.runs.emplace_back(SchemeScores{name_of(features), seed, {}});
            for (const PositionScheme scheme : {PositionScheme::sinusoidal, PositionScheme::none}) {
                task.model.positions = scheme;
                scores.numbers.push_back(
                    percent_right(trained<EncoderOnly>(task, features, seed), task.tests.front()));
            }
        }
    });
    options.save("neighbours.csv", table.csv());
}

void compare_on_text(const Options& options, Task task) {
    options.adjust(task);
    ScoreTable table{
        {"trained with", "run exactly", fmt::format("run with {}", name_of(options.features))}, 2};
    options.run_seeds("Running text", "Test loss per byte", table, [&](Size seed) {
        for (const Size features : {Size{0}, options.features}) {
            auto model = trained<DecoderOnly>(task, features, seed);
            use_self_attention(model.stack.encoder, packed_attention);
            const double exact = validation_loss(model, task.tests.front(), options.threads);
            use_performer(model.stack, task.model, options.features, seed);
            const double estimated = validation_loss(model, task.tests.front(), options.threads);
            table.runs.push_back({name_of(features), seed, {exact, estimated}});
        }
    });
    options.save("text.csv", table.csv());
}

void run_chapter(const Options& options) {
    options.prepare();
    if (options.cost) {
        show_costs(options, options.longest);
        return;
    }
    show_by_hand();
    if (options.by_hand) {
        return;
    }
    const Task text = options.read_text();
    show_errors(options, options.draws);
    compare_on_neighbours(options, neighbour_task(options.seed));
    compare_on_text(options, text);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 22: the Performer, which estimates attention in linear time.");
    options.add_flags(app);
    app.add_option("--features", options.features, "Random features for the models that train")
        .within(1, 4096);
    app.add_option("--draws", options.draws, "How many draws each error is the mean of")
        .within(1, 10'000);
    const Option cost =
        app.add_flag("--cost", options.cost, "Only measure time and memory, on one thread")
            .excludes("--by-hand")
            .excludes("--full");
    app.add_option("--longest", options.longest, "The most tokens to measure the cost of")
        .within(256, 16'384)
        .needs(cost);
    app.footer("Examples: ch22 --features 16 --out runs/performer\n          ch22 --cost");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
