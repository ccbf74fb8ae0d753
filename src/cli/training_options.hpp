/// @file
/// What `train` and `sweep` share: the flags for data and settings.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "clearhead/runs/data_choice.hpp"
#include "program/command_line.hpp"

namespace clearhead::cli {

/// Settings from flags, as name and value.
using SettingFlags = std::vector<std::pair<std::string, std::string>>;

/// `--data`, `--pair`, and the files of the training and validation text.
void add_data_options(CommandLine& command, DataChoice& data);

/// `--SPLIT-source` and `--SPLIT-target`, or `--SPLIT-pairs`, for text held out from training.
void add_held_out_options(CommandLine& command, const std::string& split, FilePair& files);

/// A flag for each setting of a recipe. `group` is their heading in `--help`.
void add_setting_options(CommandLine& command, SettingFlags& settings, const std::string& group);

}  // namespace clearhead::cli
