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

/// The first steps may learn both directions. R-Drop waits for them, since they hardly overfit.
bool learns_both_ways(const TrainingConfig& config, const TrainingState& state) {
    return static_cast<double>(state.step() + 1) <=
           config.both_ways * static_cast<double>(state.total_steps);
}

BatchSettings batch_settings(const Model& model, const TrainingConfig& config,
                             const TrainingState& state, const TrainingHooks& hooks) {
    const TokenId pad = model.special_ids().pad;
    const bool spares_pad =
        model.special_ids().has_pad && config.smoothing_spread == Spread::others;
    require(pad == 0 || config.smoothing_spread == Spread::all,
            "smoothing over the other classes needs padding to be class 0, not {}", pad);
    require(!hooks.objective || config.r_drop == 0,
            "r_drop cannot be added to an objective of your own");
    const double disagreement = learns_both_ways(config, state) ? 0 : config.r_drop;
    const Objective objective =
        hooks.objective ? hooks.objective : r_drop(static_cast<Real>(disagreement));
    return {.smoothing = {static_cast<Real>(config.smoothing), config.smoothing_spread,
                          model.has_padding_class() || spares_pad, pad},
            .dropout = static_cast<Real>(config.dropout),
            .key = mix(mix(config.seed, "dropout"), state.step() + 1),
            .threads = config.threads,
            .micro_batch_tokens = config.micro_batch_tokens,
            .team = hooks.team,
            .loss = hooks.loss,
            .precision = config.precision,
            .weights = hooks.weights ? hooks.weights : equal_weights,
            .objective = with_balance(objective, static_cast<Real>(config.balance)),
            .learning = state.optimiser->parameters};
}

BatchResult step_gradients(const Model& model, const Examples& examples, const Batch& batch,
                           const TrainingConfig& config, const TrainingState& state,
                           const TrainingHooks& hooks) {
    BatchSettings settings = batch_settings(model, config, state, hooks);
    if (learns_both_ways(config, state)) {
        require(!hooks.weights && !hooks.objective,
                "both_ways cannot be added to token weights or to an objective of your own");
        Random random(mix(mix(config.seed, "ways"), state.step() + 1));
        Batch all(batch.size());
        std::iota(all.begin(), all.end(), Size{0});
        return batch_gradients(model, turned_by_lot(examples, batch, random), all, settings);
    }
    return batch_gradients(model, examples, batch, settings);
}

std::shared_ptr<Optimiser> optimiser_for(const Parameters& weights, const TrainingConfig& config,
                                         const MakeOptimiser& own) {
    if (own) {
        return own(weights);
    }
    if (config.optimiser == OptimiserKind::muon) {
        return std::make_shared<Muon>(weights, config.adam, config.muon_rounds, config.precision);
    }
    return std::make_shared<Adam>(weights, config.adam);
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
                 .seconds_left = steps_left * lately.seconds_per_step,
                 .unit = hooks.unit});
    if (last.validation_loss) {
        line.message(fmt::format("step {}, epoch {}: validation loss {:.3f}{}", last.step,
                                 last.epoch, *last.validation_loss,
                                 hooks.remark ? hooks.remark(*last.validation_loss) : ""));
    }
}

}  // namespace

TrainingState::TrainingState(const Model& model, const TrainingConfig& config,
                             const TrainingHooks& hooks)
    : optimiser(
          optimiser_for(hooks.learning.value_or(model.parameters()), config, hooks.optimiser)),
      total_steps(config.steps) {}

StepMetrics& take_step(const Model& model, const Examples& examples, const Batch& batch,
                       const TrainingConfig& config, TrainingState& state,
                       const TrainingHooks& hooks) {
    require(!state.finished(), "the config plans only {} steps", state.total_steps);
    const Clock::time_point start = Clock::now();
    const Size step = state.step() + 1;
    const Schedule schedule{config.schedule, config.learning_rate, config.warmup,
                            state.total_steps};

    auto [loss, tokens, gradients] = step_gradients(model, examples, batch, config, state, hooks);
    const double norm = clip_gradients(gradients, config.clip, config.threads);
    require(std::isfinite(loss) && std::isfinite(norm),
            "training diverged at step {} (loss {}, gradient norm {}); try a lower learning rate "
            "or a longer warm-up",
            step, loss, norm);
    state.optimiser->step(gradients, schedule(step), config.threads);

    state.metrics.push_back({.step = step,
                             .epoch = 1,
                             .tokens = tokens,
                             .seconds = seconds_since(start),
                             .loss = loss,
                             .learning_rate = schedule(step),
                             .gradient_norm = norm});
    return state.metrics.back();
}

TrainingState train(const Model& model, const TrainingData& data, const TrainingConfig& config,
                    const TrainingHooks& hooks) {
    TrainingState state(model, config, hooks);
    continue_training(model, data, config, state, hooks);
    return state;
}

void continue_training(const Model& model, const TrainingData& data, const TrainingConfig& config,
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
        StepMetrics& metrics = take_step(model, data.train, entry.batch, config, state, hooks);
        metrics.epoch = entry.epoch;
        if (is_snapshot(state, config)) {
            state.average.add(state.optimiser->parameters);
        }
        if (!data.valid.empty() && is_validation(state, config, entry.ends_epoch)) {
            metrics.validation_loss = hooks.validate
                                          ? hooks.validate()
                                          : validation_loss(model, data.valid, config.threads);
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
        state.average.assign(state.optimiser->parameters);
    }
}

}  // namespace clearhead
