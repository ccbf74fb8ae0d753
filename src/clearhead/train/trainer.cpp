#include "clearhead/train/trainer.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "clearhead/tensor/error.hpp"
#include "clearhead/train/both_ways.hpp"
#include "clearhead/train/clip.hpp"
#include "clearhead/train/muon.hpp"
#include "clearhead/train/plan.hpp"
#include "clearhead/train/progress.hpp"
#include "clearhead/train/r_drop.hpp"

namespace clearhead {

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

bool is_multiple(Size step, Size interval) {
    return interval > 0 && step % interval == 0;
}

BatchSettings batch_settings(const Model& model, const TrainingConfig& config, Size step,
                             const TrainingHooks& hooks) {
    const TokenId pad = model.special_ids().pad;
    const bool spares_pad =
        model.special_ids().has_pad && config.smoothing_spread == Spread::others;
    require(pad == 0 || config.smoothing_spread == Spread::all,
            "smoothing over the other classes needs padding to be class 0, not {}", pad);
    return {.smoothing = {static_cast<Real>(config.smoothing), config.smoothing_spread,
                          model.has_padding_class() || spares_pad, pad},
            .dropout = static_cast<Real>(config.dropout),
            .key = mix(mix(config.seed, "dropout"), step),
            .threads = config.threads,
            .micro_batch_tokens = config.micro_batch_tokens,
            .team = hooks.team,
            .loss = hooks.loss,
            .precision = config.precision};
}

/// The first steps may learn both directions. R-Drop waits for them, since they hardly overfit.
BatchResult step_gradients(const Model& model, const Examples& examples, const Batch& batch,
                           const TrainingConfig& config, const TrainingState& state,
                           const TrainingHooks& hooks) {
    const Size step = state.step() + 1;
    const BatchSettings settings = batch_settings(model, config, step, hooks);
    if (static_cast<double>(step) <= config.both_ways * static_cast<double>(state.total_steps)) {
        Random random(mix(mix(config.seed, "ways"), step));
        Batch all(batch.size());
        std::iota(all.begin(), all.end(), Size{0});
        return batch_gradients(model, turned_by_lot(examples, batch, random), all, settings);
    }
    if (config.r_drop > 0) {
        return r_drop_gradients(model, examples, batch, settings, static_cast<Real>(config.r_drop));
    }
    return batch_gradients(model, examples, batch, settings);
}

/// One optimiser step: gradients, clipping, the schedule's rate, and Adam.
StepMetrics take_step(const Model& model, const Examples& examples, const BatchPlan::Entry& entry,
                      const TrainingConfig& config, TrainingState& state,
                      const TrainingHooks& hooks) {
    const Clock::time_point start = Clock::now();
    const Size step = state.step() + 1;
    const Schedule schedule{config.schedule, config.learning_rate, config.warmup,
                            state.total_steps};

    auto [loss, tokens, gradients] =
        step_gradients(model, examples, entry.batch, config, state, hooks);
    const double norm = clip_gradients(gradients, config.clip, config.threads);
    require(std::isfinite(loss) && std::isfinite(norm),
            "training diverged at step {} (loss {}, gradient norm {}); try a lower learning rate "
            "or a longer warm-up",
            step, loss, norm);
    state.optimiser().step(gradients, schedule(step), config.threads);

    return {.step = step,
            .epoch = entry.epoch,
            .tokens = tokens,
            .seconds = seconds_since(start),
            .loss = loss,
            .learning_rate = schedule(step),
            .gradient_norm = norm};
}

/// Whether the weights after this step are one of the snapshots to average.
bool is_snapshot(const TrainingState& state, const TrainingConfig& config) {
    const Size left = state.total_steps - state.step();
    return config.average > 1 && is_multiple(left, config.average_every) &&
           left / config.average_every < config.average;
}

bool is_validation(const TrainingState& state, const TrainingConfig& config, bool ends_epoch) {
    return state.finished() ||
           (config.validate_every > 0 ? is_multiple(state.step(), config.validate_every)
                                      : ends_epoch);
}

/// If one process wants to stop, all must, or the others would wait for it for ever.
bool anyone(bool wish, const Team& team) {
    std::array votes{static_cast<Real>(wish)};
    team.sum(votes);
    return votes[0] > 0;
}

void show(ProgressLine& line, const TrainingState& state, const TrainingHooks& hooks) {
    constexpr Size steps_shown = 20;
    const StepMetrics& last = state.metrics.back();
    const RecentMetrics lately = recent(state.metrics, steps_shown);
    const auto steps_left = static_cast<double>(state.total_steps - last.step);
    line.update({.step = last.step,
                 .total_steps = state.total_steps,
                 .epoch = last.epoch,
                 .loss = lately.loss,
                 .tokens_per_second = lately.tokens_per_second,
                 .seconds_left = steps_left * lately.seconds_per_step});
    if (last.validation_loss) {
        line.message(fmt::format("step {}, epoch {}: validation loss {:.3f}{}", last.step,
                                 last.epoch, *last.validation_loss,
                                 hooks.remark ? hooks.remark(*last.validation_loss) : ""));
    }
}

}  // namespace

TrainingState::TrainingState(const Model& model, const TrainingConfig& config,
                             const MakeOptimiser& make)
    : adam(Parameters(), config.adam) {
    if (make) {
        other = make(model.parameters());
    } else if (config.optimiser == OptimiserKind::muon) {
        other = std::make_shared<Muon>(model.parameters(), config.adam, config.muon_rounds,
                                       config.precision);
    } else {
        adam = Adam(model.parameters(), config.adam);
    }
}

TrainingState train(Model& model, const TrainingData& data, const TrainingConfig& config,
                    const TrainingHooks& hooks) {
    TrainingState state(model, config, hooks.optimiser);
    continue_training(model, data, config, state, hooks);
    return state;
}

void continue_training(Model& model, const TrainingData& data, const TrainingConfig& config,
                       TrainingState& state, const TrainingHooks& hooks) {
    const Clock::time_point start = Clock::now();
    BatchPlan plan(data.train, config);
    require(plan.total_steps() >= state.step(), "the run has taken {} steps and cannot end at {}",
            state.step(), plan.total_steps());
    if (std::exchange(state.total_steps, plan.total_steps()) != plan.total_steps()) {
        state.average = {};  // the snapshots were counted back from another last step
    }

    ProgressLine line;
    for (bool stop = state.finished(); !stop;) {
        const BatchPlan::Entry entry = plan.at(state.step() + 1);
        state.metrics.push_back(take_step(model, data.train, entry, config, state, hooks));
        if (is_snapshot(state, config)) {
            state.average.add(model.parameters());
        }
        if (!data.valid.empty() && is_validation(state, config, entry.ends_epoch)) {
            state.metrics.back().validation_loss =
                validation_loss(model, data.valid, config.threads);
        }
        if (!hooks.quiet) {
            show(line, state, hooks);
        }
        const bool out_of_time = config.minutes > 0 && seconds_since(start) >= 60 * config.minutes;
        const bool asked = hooks.stop && hooks.stop(state);
        stop = anyone(state.finished() || out_of_time || asked, *hooks.team);
        if (hooks.save && (stop || is_multiple(state.step(), config.save_every))) {
            hooks.save(state);
        }
    }
    if (state.finished()) {
        state.average.assign(model.parameters());
    }
}

}  // namespace clearhead
