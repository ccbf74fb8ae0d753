/// @file
/// The TOML file that lists a sweep's runs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clearhead/runs/data_choice.hpp"
#include "clearhead/runs/recipe.hpp"

namespace clearhead {

/// One run of a sweep.
struct SweepRun {
    std::string name;        ///< Any one line of text. No two runs have the same.
    Recipe recipe;           ///< Its settings.
    std::string group = {};  ///< The name without its seed, which runs of several seeds share.
    /// If it names no preset, its recipe is fitted to the text, but for these settings.
    std::optional<std::set<std::string>> fit_except = {};
};

/// What a sweep file says.
struct SweepFile {
    std::vector<SweepRun> runs;  ///< In the order of the file.
    DataChoice data = {};        ///< Relative paths start from the file's folder.
    Size first_pairs = 0;        ///< Train on only so many pairs; 0 for all.
    /// If not empty, the languages in which the built-in corpus stands in for a missing folder.
    std::string built_in_pair = {};
};

/// Reads shared settings, and then a `[[run]]` table for each run. A run's settings are those of
/// its `preset` (`usual_preset` unless named), then the shared ones, and then its own. `seeds = [1,
/// 2, 3]` makes one run for each seed.
SweepFile read_sweep_file(const Path& file, const std::string& usual_preset = "tiny",
                          Edition edition = Edition::current);

}  // namespace clearhead
