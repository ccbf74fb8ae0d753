// Chapter 38: a model that is rewarded for right results, and comes to show its working.
#include <chrono>

#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/train/progress.hpp"
#include "common/experiment.hpp"
#include "common/numbers.hpp"
#include "common/tables.hpp"
#include "marking.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch38;

namespace {

/// Two actions with the probabilities 0.2 and 0.8. The first was drawn once, and then the second.
void show_by_hand(const Matrix& given) {
    const std::vector<Real> rewards(given.begin(), given.end());
    const std::vector<Real> advantages = group_advantages(rewards);
    std::vector<Ids> actions(rewards.size(), {1});
    actions.at(0) = {0};
    const Tensor logits(repeat_row(xt::log(Matrix{{0.2, 0.8}}), rewards.size()));
    Tape tape;
    tape.backward(tape.record([&] {
        return reward_loss(log_probabilities(logits, Sentences(actions)), advantages,
                           static_cast<Real>(rewards.size()));
    }));
    const Matrix& ds = tape.gradient(logits);
    example::Table table{{"action", "reward", "advantage", "ds work", "ds guess"}};
    for (Size i = 0; i < rewards.size(); ++i) {
        table.push_back({i == 0 ? "work" : "guess", format_number(rewards[i], 1),
                         format_number(advantages[i], 4), format_number(ds(i, 0), 4),
                         format_number(ds(i, 1), 4)});
    }
    const Matrix sum = product(filled(1, rows(ds), 1), ds);
    table.push_back({"sum", "", "", format_number(sum(0, 0), 4), format_number(sum(0, 1), 4)});
    print_heading("One group");
    print_table(table);
}

struct Trial {
    std::string name;
    Size seed;
    double working_share = 0.2;
    Reward reward = right_result;
};

struct Lengths {
    Size reading = 2500;  // steps
    Size rewarded = 200;  // steps
};

Labels row_of(const std::string& name, const std::string& when, const Marks& marks) {
    Labels cells{name, when};
    for (const double share :
         {marks.sampled, marks.greedy, marks.best_of_8, marks.working, marks.blank}) {
        cells.push_back(format_number(100 * share, 1));
    }
    return cells;
}

DecoderOnly after_reading(const Trial& trial, Size steps, Size threads) {
    ProgressLine line;
    const auto show_progress = [&](const TrainingState& now) {
        const RecentMetrics lately = recent(now.metrics, 20);
        line.update({now.step(), steps, 0, lately.loss, lately.tokens_per_second,
                     lately.seconds_per_step * static_cast<double>(steps - now.step())});
    };
    return pretrained(trial.working_share, reading_config(steps, trial.seed, threads),
                      show_progress);
}

void run_trials(const std::string& title, const std::vector<Trial>& trials, const Lengths& lengths,
                const example::Experiment& experiment) {
    example::Table table{{"run", "rewards", "sampled", "greedy", "best of 8", "working", "blank"}};
    example::Table examples{{"run", "seconds", "before", "after"}};
    LinePlot plot{.title = "Sampled answers to unseen problems",
                  .x_label = "step with rewards",
                  .y_label = "right, in %"};
    for (const Trial& trial : trials) {
        const auto start = std::chrono::steady_clock::now();
        tell("{}: reading solutions", trial.name);
        const DecoderOnly model = after_reading(trial, lengths.reading, experiment.threads);
        const Marks before = marks_of(model, 500);

        const TrainingConfig config =
            rewarded_config(lengths.rewarded, trial.seed, experiment.threads);
        Series& curve = plot.series.emplace_back(Series{trial.name, {0}, {100 * before.sampled}});
        learn_from_rewards(model, trial.reward, config, [&](Size step) {
            if (step % std::max<Size>(lengths.rewarded / 10, 1) == 0) {
                const Marks now = marks_of(model, 100);
                curve.x.push_back(static_cast<double>(step));
                curve.y.push_back(100 * now.sampled);
                tell("step {:3} with rewards: {:3.0f}% right, as in {}", step, curve.y.back(),
                     now.example);
            }
        });
        const Marks after = marks_of(model, 500);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        table.push_back(row_of(trial.name, "before", before));
        table.push_back(row_of("", "after", after));
        examples.push_back({trial.name, format_number(taken.count(), 0), before.example,
                            after.example.substr(after.example.find('=') + 2)});
    }
    print_heading(title);
    fmt::print("\nIn %, on 500 unseen problems\n");
    print_table(table);
    print_table(examples);
    experiment.save(title == "Controls" ? "controls.svg" : "accuracy.svg", to_svg(plot));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app(
        "Chapter 38: a model that is rewarded for right results, and comes to show its working.");
    example::Experiment experiment;
    experiment.add_options(app,
                           "Three seeds, the control with no working, and the careless reward");
    std::string rewards = "1 0 0 0";
    Trial trial{"", 1};
    Lengths lengths;
    bool is_careless = false;
    app.add_option("--rewards", rewards,
                   "For the worked example: of working once, and then of guessing")
        .show_default();
    app.add_option("--working", trial.working_share,
                   "The share of the solutions that show their working")
        .within(0.0, 0.95)
        .show_default()
        .excludes("--full");
    app.add_flag("--careless", is_careless, "Use the careless reward").excludes("--full");
    app.add_option("--reading-steps", lengths.reading, "Steps of reading solutions")
        .within(1, 1'000'000)
        .show_default();
    app.add_option("--steps", lengths.rewarded, "Steps with rewards")
        .within(1, 1'000'000)
        .show_default();
    app.footer("Example: ch38 --working 0.05 --steps 400");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        show_by_hand(example::parse_matrix(rewards, "--rewards"));
        const Size seed = experiment.seed;
        const auto with_seed = [](Size s) { return Trial{fmt::format("seed {}", s), s}; };
        if (experiment.full) {
            run_trials("Three seeds", {with_seed(seed), with_seed(seed + 1), with_seed(seed + 2)},
                       lengths, experiment);
            lengths.rewarded *= 3;
            run_trials("Controls", {{"no working", seed, 0}, {"careless", seed, 0.2, careless}},
                       lengths, experiment);
        } else if (!experiment.by_hand) {
            trial = {with_seed(seed).name, seed, trial.working_share,
                     is_careless ? careless : right_result};
            run_trials("Learning from a checker", {trial}, lengths, experiment);
        }
    });
}
