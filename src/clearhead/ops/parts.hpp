/// @file
/// Taking a rectangle out of a tensor, and putting another in its place.
#pragma once

#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// A copy of these rows and columns of x.
Tensor cut_out(const Tensor& x, Range rows, Range columns);

/// dy is added to that rectangle of dx.
void cut_out_backward(Tape& tape, const Matrix& dy, const Tensor& x, Size row, Size column);

/// A copy of x with `part` pasted in, its top left corner at this row and column.
Tensor pasted_in(const Tensor& x, const Tensor& part, Size row, Size column);

/// That rectangle of dy goes to the part, and the rest to x.
void pasted_in_backward(Tape& tape, Matrix& dy, const Tensor& x, const Tensor& part, Size row,
                        Size column);

/// The same numbers in the same order, in rows of this width. Its gradient is dy in x's shape.
Tensor reshaped(const Tensor& x, Size width);

}  // namespace clearhead
