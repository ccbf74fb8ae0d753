/// @file
/// The loss of direct preference optimisation, or DPO (Rafailov and others, 2023).
///
/// Log-probabilities come as [2 · pairs, 1]: each chosen answer's, and below it the rejected one's.
#pragma once

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// [pairs, 1]: β times how much more the chosen answer has gained on the reference than the
/// rejected one has.
Matrix preference_margins(const Matrix& log_p, const Matrix& reference, Real beta);

/// The sum of −log σ(margin) over the pairs, divided by `divisor`.
Tensor preference_loss(const Tensor& log_p, const Matrix& reference, Real beta, Real divisor);

/// A chosen answer gets −σ(−margin) · `scale` · dy, and a rejected one the opposite. The scale is
/// β / divisor.
void preference_loss_backward(Tape& tape, const Matrix& dy, const Tensor& log_p,
                              const Matrix& margins, Real scale);

}  // namespace clearhead
