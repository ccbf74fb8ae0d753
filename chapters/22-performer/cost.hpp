/// @file
/// The time and memory of exact attention and of the Performer.
#pragma once

#include <string>
#include <vector>

#include "clearhead/layers/multi_head_attention.hpp"
#include "common/experiment.hpp"

namespace clearhead::ch22 {

constexpr Size head_width = 64;      ///< d_k and d_v of the head that is measured.
constexpr Size feature_count = 256;  ///< Of the Performer.

/// One curve.
struct Method {
    std::string name;              ///< For the legend.
    AttentionMechanism mechanism;  ///< What is measured,
    Mask mask;                     ///< and under which mask.
};

/// Measures each at lengths from 256 to `longest`, prints the tables, and saves them with their
/// plots. Each trial is a child process, so call this before any training has started threads.
void compare_costs(const example::Experiment& experiment, Size longest,
                   const std::vector<Method>& methods);

/// That, for exact attention and the Performer.
void show_costs(const example::Experiment& experiment, Size longest);

}  // namespace clearhead::ch22
