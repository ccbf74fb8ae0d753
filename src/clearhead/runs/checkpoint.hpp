/// @file
/// A run's whole state in one file, which is replaced in one step.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clearhead/platform/files.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead {

/// Named facts that must be the same when a run is resumed: its settings and its data.
using RunIdentity = std::map<std::string, std::string>;

/// Named matrices that a run's lesson needs again when it is resumed.
using LessonNotes = std::map<std::string, Matrix>;

/// What has changed, as "heads was 4 and is now 8". Only what `before` knows of is compared, so
/// that a setting added by a later release is no obstacle.
std::vector<std::string> differences(const RunIdentity& before, const RunIdentity& after);

/// Refuses to resume from the checkpoint at `path` if there are differences(), and lists them.
void require_same_run(const RunIdentity& stored, const RunIdentity& identity, const Path& path);

/// Writes the weights that learn, the optimiser's memory, the snapshots and the metrics, and
/// any weights that validation found `best`.
void save_checkpoint(const Path& path, const Model& model, const TrainingState& state,
                     const RunIdentity& identity, const std::vector<Matrix>& best = {},
                     const LessonNotes& notes = {});

/// The identity that a checkpoint was saved with.
RunIdentity checkpoint_identity(const Path& path);

/// The notes that it was saved with.
LessonNotes checkpoint_notes(const Path& path);

/// Restores what save_checkpoint() wrote, and returns the best weights. If the identity differs
/// from the stored one, the error lists the differences.
std::vector<Matrix> load_checkpoint(const Path& path, const Model& model, TrainingState& state,
                                    const RunIdentity& identity);

}  // namespace clearhead
