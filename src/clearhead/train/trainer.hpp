/// @file
/// The one training loop, for every model and task.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "clearhead/models/model.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/train/average.hpp"
#include "clearhead/train/config.hpp"
#include "clearhead/train/gradients.hpp"
#include "clearhead/train/metrics.hpp"
#include "clearhead/train/team.hpp"

namespace clearhead {

/// What a model learns from, and what it is checked on.
struct TrainingData {
    Examples train;       ///< Gives the gradients.
    Examples valid = {};  ///< Never does. May be empty.
};

/// Makes the optimiser for these weights.
using MakeOptimiser = std::function<std::shared_ptr<Optimiser>(const Parameters&)>;

struct TrainingState;

/// Where a caller can take part in the loop. All are optional.
struct TrainingHooks {
    /// Called after every step. Returning true ends the run early.
    std::function<bool(const TrainingState&)> stop = {};
    /// Called every `save_every` steps, and after the last step taken.
    std::function<void(const TrainingState&)> save = {};
    bool quiet = false;                 ///< Show no progress.
    const Team* team = &alone;          ///< The processes that share each batch.
    LossFunction loss = cross_entropy;  ///< For training. Validation keeps to the cross-entropy.
    MakeOptimiser optimiser = {};       ///< In place of Adam.
    /// Is given each validation loss that is shown, and returns what to show after it.
    std::function<std::string(double)> remark = {};
    TokenWeights weights = {};  ///< For training. In validation, all tokens count alike.
    Objective objective = {};   ///< In place of token_loss(), or of the config's R-Drop.
    std::optional<Parameters> learning =
        {};                                 ///< The weights that learn, if not all of the model's.
    std::function<double()> validate = {};  ///< In place of the validation_loss().
    std::string unit = "tokens";            ///< What the progress line calls a target token.
};

/// Everything that a run has accumulated. With the weights, it is enough to carry on exactly.
struct TrainingState {
    /// With the optimiser that the config names, unless the hooks bring one.
    TrainingState(const Model& model, const TrainingConfig& config,
                  const TrainingHooks& hooks = {});

    Size step() const { return optimiser->steps; }           ///< Steps done.
    bool finished() const { return step() >= total_steps; }  ///< Whether none is left.

    std::shared_ptr<Optimiser> optimiser;  ///< The weights that learn, and its running averages.
    WeightAverage average;                 ///< Snapshots for the final weights.
    Metrics metrics;                       ///< One entry for each step done.
    Size total_steps;                      ///< How many steps were planned.
};

/// One optimiser step, for a loop that makes its own batches. The config must give the number of
/// `steps`, which the schedule needs. Returns the step's entry in `state.metrics`.
StepMetrics& take_step(const Model& model, const Examples& examples, const Batch& batch,
                       const TrainingConfig& config, TrainingState& state,
                       const TrainingHooks& hooks = {});

/// Trains the model's weights in place, from step 1.
TrainingState train(const Model& model, const TrainingData& data, const TrainingConfig& config,
                    const TrainingHooks& hooks = {});

/// Carries on from `state`. If the run finishes, the model is left with the averaged weights.
/// A loss or gradient that is not finite is an error, raised before it can reach the weights.
void continue_training(const Model& model, const TrainingData& data, const TrainingConfig& config,
                       TrainingState& state, const TrainingHooks& hooks = {});

}  // namespace clearhead
