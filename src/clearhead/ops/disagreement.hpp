/// @file
/// R-Drop's loss (Liang and others, 2021): how far apart two predictions of the same tokens are.
#pragma once

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// The upper half of `logits` gives distributions p, and the lower half gives q, row for row.
/// Returns the mean of KL(p ‖ q) and KL(q ‖ p), summed over those pairs and divided by `divisor`.
/// As in cross_entropy(), the forward pass finds the gradient too.
Tensor disagreement(const Tensor& logits, Real divisor = 1);

}  // namespace clearhead
