/// @file
/// The flags of `train` that name labelled texts, conversations or preferences.
#pragma once

#include "clearhead/runs/data_choice.hpp"
#include "clearhead/runs/run.hpp"
#include "program/command_line.hpp"

namespace clearhead::cli {

/// Which lesson was asked for, and its files.
struct LessonChoice {
    std::string kind;   ///< "labelled", "chat" or "preferences"; empty for none of these.
    std::string train;  ///< The file to learn from.
    std::string valid;  ///< If empty, a part of that is held out.
};

/// `--labelled`, `--chat` and `--preferences`, each with its `--valid-…`. The command must have its
/// other flags for data already.
void add_lesson_options(CommandLine& command, LessonChoice& choice);

/// Reads the files, which are written as `data` says, and gives the run its lesson and its text.
void read_lesson(const LessonChoice& choice, const DataChoice& data, TrainingRun& run);

}  // namespace clearhead::cli
