/// @file
/// From a vector for each token to a vector for each group of tokens.
#pragma once

#include "clearhead/tensor/packing.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// One row for each range: the mean of those rows of x. A range of one row picks that row.
Tensor mean_rows(const Tensor& x, const Packing& ranges);

/// Each of a range's n rows gets 1/n of the mean's gradient.
void mean_rows_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Packing& ranges);

}  // namespace clearhead
