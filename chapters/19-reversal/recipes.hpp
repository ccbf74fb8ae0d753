/// @file
/// The three recipes that the chapter compares.
#pragma once

#include "clearhead/train/config.hpp"

namespace clearhead::ch19 {

/// Every setting on which the recipes differ.
struct ReversalRecipe {
    double rate = 0;              ///< The peak learning rate.
    Size batch = 0;               ///< Sequences in a step.
    AdamSettings adam = {};       ///< The optimiser.
    bool tutorial_model = false;  ///< TutorialModel in place of EncoderOnly.
    bool pytorch_start = false;   ///< PyTorch's starting weights, which TutorialModel always has.
};

/// As the tutorial has it. Adam's settings are PyTorch's defaults.
constexpr ReversalRecipe tutorial = {.rate = 5e-4,
                                     .batch = 128,
                                     .adam = {.beta2 = 0.999, .epsilon = 1e-8},
                                     .tutorial_model = true,
                                     .pytorch_start = true};

/// The library's EncoderOnly and its usual Adam, with small batches and a high rate.
constexpr ReversalRecipe ours = {.rate = 1e-2, .batch = 16};

/// Ours, but with PyTorch's smaller starting weights.
constexpr ReversalRecipe steady = {.rate = 1e-2, .batch = 16, .pytorch_start = true};

}  // namespace clearhead::ch19
