/// @file
/// Three ways to teach a language model a new text, given the same batches.
#pragma once

#include <string>
#include <vector>

#include "clearhead/platform/files.hpp"
#include "common/tables.hpp"

namespace clearhead::ch32 {

/// What the three ways have in common.
struct Contest {
    std::string model;                ///< The folder of a language model.
    std::string text;                 ///< The file to learn from, whose end is held out.
    std::vector<std::string> others;  ///< Texts on which to see what was forgotten.
    std::string runs = "runs/lora";   ///< Gets a folder for each way.
    Size steps = 60;                  ///< For each.
    Size rank = 8;                    ///< Of the adapter.
    double rate = 1e-4;               ///< For the two ways that change the model's own weights.
};

/// The parts to freeze so that only the last sixth of a stack's layers learn, with its last norm.
std::string all_but_the_top(Size layers, bool learned_positions);

/// What each way cost. Each trains in a process of its own, so call this before losses().
example::Table train_all(const Contest& contest);

/// The loss of the model as it was, and after each way, on the held-out text and on the others.
example::Table losses(const Contest& contest);

}  // namespace clearhead::ch32
