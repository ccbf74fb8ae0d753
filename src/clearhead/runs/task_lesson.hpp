/// @file
/// The lesson of a run that brings none of its own.
#pragma once

#include "clearhead/runs/lesson.hpp"
#include "clearhead/runs/run.hpp"

namespace clearhead::detail {

/// To predict every target token of the task's examples. `stored` is the identity of the run that
/// is resumed, or that which a new one gets. The run must outlive the lesson.
std::shared_ptr<Lesson> task_lesson(const TrainingRun& run, const RunIdentity& stored);

}  // namespace clearhead::detail
