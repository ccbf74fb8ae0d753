// Chapter 38: the small model, as it learns to show its working.

#include <fmt/format.h>

#include <memory>

#include "38-rewards/learning.hpp"
#include "38-rewards/marking.hpp"
#include "38-rewards/reward.hpp"
#include "clearhead/report/plot.hpp"
#include "web/panels.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

struct RewardOptions {
    double working = 0.2;
    bool careless = false;
    Size reading = 2500;
    Size steps = 200;
};

void learn_from_checker(const RewardOptions& options) {
    const auto show_reading = [](const TrainingState& now) {
        if (now.step() % 20 == 1) {
            show_text("Training",
                      fmt::format("reading solutions: step {} of {}", now.step(), now.total_steps));
        }
    };
    const DecoderOnly model = ch38::pretrained(
        options.working, ch38::reading_config(options.reading, 1, 1), show_reading);

    LinePlot plot{.x_label = "step with rewards",
                  .y_label = "% of sampled answers",
                  .series = {{"right"}, {"with working"}},
                  .width = 360,
                  .height = 280};
    const auto show_marks = [&](Size step) {
        if (step % 10 != 0 && step != options.steps) {
            return;
        }
        const ch38::Marks marks = ch38::marks_of(model, 40);
        for (Series& curve : plot.series) {
            curve.x.push_back(static_cast<double>(step));
        }
        plot.series[0].y.push_back(100 * marks.sampled);
        plot.series[1].y.push_back(100 * marks.working);
        show_text("Training",
                  fmt::format("with rewards: step {} of {}\n{:.0f}% right, {:.0f}% with working",
                              step, options.steps, 100 * marks.sampled, 100 * marks.working));
        show_text("Its greedy answer to an unseen problem", marks.example);
        show_picture("On unseen problems", draw(plot));
    };
    show_marks(0);
    ch38::learn_from_rewards(model, options.careless ? ch38::careless : ch38::right_result,
                             ch38::rewarded_config(options.steps, 1, 1), show_marks);
}

}  // namespace

void add_rewards(CommandLine& app) {
    const auto options = std::make_shared<RewardOptions>();
    CommandLine command = app.add_subcommand("rewards", "Chapter 38's model, as it learns");
    command.add_option("--working", options->working, "The share of solutions that show it")
        .within(0.0, 0.95);
    command.add_flag("--careless", options->careless, "Use the careless reward");
    command.add_option("--reading", options->reading, "Steps of reading").within(1, 10000);
    command.add_option("--steps", options->steps, "Steps with rewards").within(1, 2000);
    command.callback([options] { learn_from_checker(*options); });
}

}  // namespace clearhead::web
