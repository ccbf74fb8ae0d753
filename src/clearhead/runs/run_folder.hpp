/// @file
/// The folder of a training run: whether it may be used, and the files that are kept in it.
#pragma once

#include <functional>

#include "clearhead/platform/files.hpp"
#include "clearhead/train/metrics.hpp"

namespace clearhead {

constexpr const char* checkpoint_file = "checkpoint.safetensors";  ///< What resuming starts from.
constexpr const char* recipe_file = "recipe.toml";                 ///< The run's settings.
constexpr const char* preferences_file = "preferences.svg";        ///< Of a run that learns those.
/// The folder, within a model's, that holds the run which is to replace it.
constexpr const char* unfinished_run = "unfinished-run";

/// What to do if the folder holds a run already.
enum class Existing {
    refuse,     ///< stop with an error
    resume,     ///< carry on from its checkpoint
    overwrite,  ///< start again, and replace it once the new run has finished
};

/// Where the newest run of this folder is saved: in the folder itself, or in its `unfinished_run`.
Path place_of_run(const Path& folder);

/// Refuses a folder in which a run would replace a file that Clearhead did not write, or a model
/// that it was not told to. Returns whether there is a checkpoint to resume from.
bool check_run_folder(const Path& folder, Existing existing);

/// Saves a run again and again, with its metrics and curves.
class RunWriter {
  public:
    /// A new run leaves any model in the folder as it is, until finish().
    RunWriter(Path folder, bool resumes);
    ~RunWriter();  ///< Leaves no empty folder behind.

    /// Replaces the files that `write` writes, all or none. Between the first save and the `last`,
    /// metrics.csv is only added to, so that a long run does not slow down.
    void save(const Metrics& metrics, bool last, const std::function<void(const Path&)>& write);

    const Path& place() const { return place_; }  ///< Where it saves.
    /// Whether an earlier model still lies in the folder.
    bool spares_a_model() const { return place_ != folder_; }

    void finish();   ///< The run takes the place of that model.
    void abandon();  ///< The run is deleted, and that model stays.

  private:
    Path folder_;
    Path place_;
    bool starts_anew_;
    Size rows_ = 0;  // in metrics.csv
};

}  // namespace clearhead
