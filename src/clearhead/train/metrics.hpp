/// @file
/// What each training step measured.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// One optimiser step.
struct StepMetrics {
    Size step = 0;             ///< From 1.
    Size epoch = 0;            ///< From 1.
    Size tokens = 0;           ///< Target tokens in the batch, end tokens included.
    double seconds = 0;        ///< How long the step took.
    double loss = 0;           ///< Per token, with smoothing and dropout.
    double learning_rate = 0;  ///< From the schedule.
    double gradient_norm = 0;  ///< Before clipping.
    std::optional<double> validation_loss = {};  ///< Without smoothing or dropout, if measured.
};

using Metrics = std::vector<StepMetrics>;  ///< A run so far.

/// The last few steps taken together.
struct RecentMetrics {
    double loss = 0;               ///< Per token.
    double tokens_per_second = 0;  ///< Target tokens, over whole optimiser steps.
    double seconds_per_step = 0;   ///< The mean.
};

/// Sums up some steps.
RecentMetrics summarise(std::span<const StepMetrics> steps);

/// Sums up the last `steps` steps, or all if there are fewer.
RecentMetrics recent(const Metrics& metrics, Size steps);

/// What to tell the user if the last steps' loss is over 2 above the first step's, so that the
/// right tokens have become seven times less likely. Otherwise nothing.
std::optional<std::string> divergence(const Metrics& metrics);

}  // namespace clearhead
