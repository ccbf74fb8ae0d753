/// @file
/// Reversal with weights that are set by hand, and not learned.
#pragma once

#include "clearhead/ops/attention.hpp"

namespace clearhead::ch19 {

/// The matrix R that turns the sinusoids P upside down. It has one 2x2 block for each frequency.
Matrix reflection(const Matrix& p);

/// Attention whose keys are the sinusoids P, and whose scaled scores are gain · P R Pᵀ.
Attention look_in_mirror(const Matrix& p, Real gain, const Matrix& values);

/// The mean weight that a query gives to the place opposite its own.
double mirror_weight(const Matrix& weights);

/// Prints the worked examples.
void show_by_hand();

}  // namespace clearhead::ch19
