/// @file
/// Adapting a recipe to a corpus that is smaller than the one it was made for.
#pragma once

#include <set>
#include <string>

#include "clearhead/runs/recipe.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/train/config.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead {

/// The batches of the first epoch. They are counted, because each holds only whole examples.
Size steps_in_an_epoch(TrainingConfig config, const Examples& examples);

/// The config as it is, if it gives these examples four warm-ups' worth of steps. Otherwise with
/// smaller batches, then more epochs, and last a shorter warm-up. The settings named in `chosen`
/// stay, and if they include the run's length, all do.
TrainingConfig fitted(TrainingConfig config, const Examples& examples,
                      const std::set<std::string>& chosen = {});

/// The recipe, made for a large text, as it should be for one of this many bytes: a smaller
/// vocabulary and fewer steps for a short text, and dropout for one that it will read many times.
/// The settings named in `chosen` stay.
Recipe fitted_to_text(Recipe recipe, Size bytes, const std::set<std::string>& chosen = {});

/// The config for training a model further, which would soon know a small corpus by heart and
/// forget all else. It reads the examples at most `epochs` times, and validates often. The settings
/// named in `chosen` stay.
TrainingConfig fitted_to_trained(TrainingConfig config, const Examples& examples, Size epochs,
                                 const std::set<std::string>& chosen = {});

/// The config for a Lesson of labels, conversations or preferences. A batch has at least eight
/// examples. A few examples are read more often, and many are read only for as long as about ten
/// minutes of a laptop allow, going by the `layer_weights` that each token meets. The settings
/// named in `chosen` stay.
TrainingConfig fitted_to_lesson(TrainingConfig config, const TrainingData& data, Size layer_weights,
                                const std::set<std::string>& chosen = {});

}  // namespace clearhead
