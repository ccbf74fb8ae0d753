/// @file
/// Rotary position embedding (RoPE): turning queries and keys by angles that grow with position.
#pragma once

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// Turns each pair of neighbouring columns of `x`, [tokens, heads · d_k], as a point in a plane.
/// Row t of `sin_cos`, [tokens, d_k], holds the sine and then the cosine of each of token t's
/// angles. Every head is turned by the same angles.
Tensor rotate_pairs(const Tensor& x, Matrix sin_cos);

/// A rotation is undone by its transpose, so dx is dy turned back by the same angles.
void rotate_pairs_backward(Tape& tape, Matrix& dy, const Tensor& x, const Matrix& sin_cos);

}  // namespace clearhead
