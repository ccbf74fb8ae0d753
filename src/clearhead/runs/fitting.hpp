/// @file
/// Adapting a recipe to a corpus that is smaller than the one it was made for.
#pragma once

#include <set>
#include <string>

#include "clearhead/runs/recipe.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/train/config.hpp"

namespace clearhead {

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

}  // namespace clearhead
