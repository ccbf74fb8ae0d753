/// @file
/// Gated linear units (Shazeer, 2020), and the activation that SwiGLU gates with.
#pragma once

#include "clearhead/ops/parts.hpp"

namespace clearhead {

/// y = x σ(x), entry by entry, where σ(x) = 1 / (1 + exp(−x)). It is also called Swish.
Tensor silu(const Tensor& x);

/// dx = dy σ(x) (1 + x (1 − σ(x))).
void silu_backward(Tape& tape, Matrix& dy, const Tensor& x);

/// y = a ⊙ b, for equal shapes.
Tensor times(const Tensor& a, const Tensor& b);

/// da = dy ⊙ b and db = dy ⊙ a.
void times_backward(Tape& tape, const Matrix& dy, const Tensor& a, const Tensor& b);

/// From [tokens, 2 · d_ff] to [tokens, d_ff]: the activation of the left half multiplies the right
/// half.
template <Tensor (*Activation)(const Tensor&)>
Tensor gated(const Tensor& both) {
    const Range tokens{0, both.rows()};
    const Size d_ff = both.columns() / 2;
    return times(Activation(cut_out(both, tokens, {0, d_ff})), cut_out(both, tokens, {d_ff, d_ff}));
}

}  // namespace clearhead
