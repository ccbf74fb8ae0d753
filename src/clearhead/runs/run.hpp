/// @file
/// From a corpus to a model folder, for any architecture.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/runs/lesson.hpp"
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
    /// If set, the recipe is fitted to the corpus, but for the settings that this names.
    std::optional<std::set<std::string>> fit_except = {};
    const TrainingTask* task = nullptr;  ///< In place of task_for() the recipe.
    /// In place of the task's examples. `train` then serves only to learn a new model's tokeniser.
    std::shared_ptr<Lesson> lesson = {};
};

/// What came of it.
struct TrainedModel {
    TextModel model;      ///< Ready to use, even if the run was stopped early.
    TrainingState state;  ///< How far it got.
    Recipe recipe;        ///< As it was fitted.
    Path folder;          ///< Where it was saved.
};

/// A run that has a checkpoint.
struct StoredRun {
    Path place;            ///< Its folder.
    Recipe recipe;         ///< Its settings.
    RunIdentity identity;  ///< What it must have again when it is resumed.
};

/// The run that resuming in this folder would carry on, if there is one.
std::optional<StoredRun> stored_run(const Path& folder);

/// The model that the run starts from: its `init`, or the base of the adapter that it resumes.
std::optional<ModelFolder> origin_of(const TrainingRun& run);

/// Learns a tokeniser, trains a model, and saves both with a checkpoint, metrics and curves.
/// With `init`, the tokeniser and the starting weights are that model's. If it is a published one,
/// or the recipe has `lora`, the folder names it and holds only what was learned.
TrainedModel train_model(const TrainingRun& run);

/// The same for a caller that has the origin_of() the run already. Its weights are changed.
TrainedModel train_model(const TrainingRun& run, const std::optional<ModelFolder>& origin);

}  // namespace clearhead
