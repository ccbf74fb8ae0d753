/// @file
/// The checkers. Change one, or add your own.
#pragma once

#include <functional>

#include "sums.hpp"

namespace clearhead::ch38 {

/// Marks one answer to a problem. Higher is better.
using Reward = std::function<Real(const Ids& problem, const Ids& answer)>;

/// 1 for the right result, and otherwise 0. It does not look at any working.
Real right_result(const Ids& problem, const Ids& answer);

/// Punishes a wrong result, and charges a little for each token.
Real careless(const Ids& problem, const Ids& answer);

}  // namespace clearhead::ch38
