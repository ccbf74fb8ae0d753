/// @file
/// A correction to a projection's output that passes through only a few features.
#pragma once

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// y + (x A) B, for y [tokens, out], x [tokens, in], A [in, rank] and B [rank, out].
Tensor add_low_rank(const Tensor& y, const Tensor& x, const Tensor& a, const Tensor& b);

/// With h = x A: dB = hᵀ dy and dh = dy Bᵀ, and then dA = xᵀ dh and dx = dh Aᵀ.
void add_low_rank_backward(Tape& tape, Matrix& dy, const Tensor& y, const Tensor& x,
                           const Tensor& a, const Tensor& b, const Matrix& h);

}  // namespace clearhead
