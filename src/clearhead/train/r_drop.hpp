/// @file
/// R-Drop (Liang and others, 2021): two draws of dropout are to make the same prediction.
#pragma once

#include "clearhead/train/objective.hpp"

namespace clearhead {

/// Runs each sentence twice, with other dropout. The objective is the mean of the two losses, plus
/// `weight` times their disagreement(). For a weight of 0, one pass is enough.
Objective r_drop(Real weight);

}  // namespace clearhead
