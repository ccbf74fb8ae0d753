/// @file
/// All that comes before a run's first step: the tokeniser, the model, the examples and the recipe.
#pragma once

#include <optional>
#include <string_view>

#include "clearhead/runs/run.hpp"

namespace clearhead::detail {

/// What a run trains, and how.
struct Start {
    TextModel model;                       ///< With the weights from before the run's first step.
    TrainingData data;                     ///< Its examples.
    Recipe recipe;                         ///< Fitted to them, if the run asks for that.
    RunIdentity identity;                  ///< What a later sitting must have again.
    std::optional<Adaptation> adaptation;  ///< If the folder is to hold only what is learned.
    std::shared_ptr<Lesson> lesson;        ///< The run's own, or that of its task.
};

/// `stored` is the run that is being resumed, if any.
Start prepare(const TrainingRun& run, const std::optional<ModelFolder>& origin,
              const std::optional<StoredRun>& stored);

/// Whether the run with this identity keeps the invisible characters of its text.
bool reads_as_given(const Recipe& recipe, const RunIdentity& identity);

/// The run's own task, or that of its recipe.
const TrainingTask& task_of(const TrainingRun& run);

/// A line on standard error, unless the run is quiet or another process speaks for it.
void say(const TrainingRun& run, std::string_view line);

}  // namespace clearhead::detail
