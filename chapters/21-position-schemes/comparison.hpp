/// @file
/// The flags and the routine of a comparison on the two tasks, here and in chapter 22.
#pragma once

#include <functional>
#include <string>

#include "21-position-schemes/scores.hpp"
#include "21-position-schemes/tasks.hpp"
#include "program/command_line.hpp"

namespace clearhead::ch21 {

/// An experiment that trains several models on each task.
struct Comparison : example::Experiment {
    Size steps = 0;            ///< For every model; 0 for each task's own number.
    double learning_rate = 0;  ///< For every model; 0 for each task's own.
    std::string data;          ///< The corpus's folder; empty for Multi30k or the built-in one.

    /// Declares these flags and those of every experiment.
    void add_flags(CommandLine& app);

    /// Reads the corpus, says which it is, and makes the text task from its English side.
    Task read_text() const;

    /// Applies --steps, --learning-rate and --threads.
    void adjust(Task& task) const;

    /// Calls `run` with the seed, and prints the table that it has filled. With --full, goes on to
    /// the next two seeds and prints the table again. `measure` says what its numbers are.
    void run_seeds(const std::string& title, const std::string& measure, const ScoreTable& table,
                   const std::function<void(Size)>& run) const;
};

}  // namespace clearhead::ch21
