/// @file
/// From a corpus to a model folder, for any architecture.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "clearhead/runs/recipe.hpp"
#include "clearhead/runs/run_folder.hpp"
#include "clearhead/runs/task.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead {

/// One run of `clearhead train`.
struct TrainingRun {
    Recipe recipe;      ///< The settings.
    Corpus train;       ///< The tokeniser and the weights are learned from this alone.
    Corpus valid = {};  ///< May be empty.
    Path folder = {};   ///< Where the run is saved. If empty, nothing is.
    Existing existing = Existing::refuse;  ///< See Existing.
    TrainingHooks hooks = {};              ///< Passed on to the training loop.
    Path init = {};  ///< A model folder to start from, whose shape the recipe must have.
    /// If set, the recipe is fitted() to the corpus, but for the settings that this names.
    std::optional<std::set<std::string>> fit_except = {};
    const TrainingTask* task = nullptr;  ///< In place of task_for() the recipe.
};

/// What came of it.
struct TrainedModel {
    TextModel model;      ///< Ready to use, even if the run was stopped early.
    TrainingState state;  ///< How far it got.
};

/// The settings of the run in this folder, if it has a checkpoint.
std::optional<Recipe> recipe_to_resume(const Path& folder);

/// Learns a tokeniser, trains a model, and saves both with a checkpoint, metrics and curves.
/// With `init`, the tokeniser and the starting weights are that model's. If it is a published one,
/// or the recipe has `lora`, the folder names it and holds only what was learned.
TrainedModel train_model(const TrainingRun& run);

}  // namespace clearhead
