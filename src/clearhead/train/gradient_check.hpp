/// @file
/// Two ways to find one gradient: ask the tape, or nudge each input and watch the result.
/// Both reduce the result y to the single number L = Σ upstream ⊙ y, so that dL/dy = upstream.
#pragma once

#include <functional>

#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// A computation that can be run again and again, and gives the same result for the same inputs.
using Forward = std::function<Tensor()>;

/// dL/dx by the library's rules, from one forward and one backward pass.
Matrix derived_gradient(const Forward& forward, const Tensor& x, const Matrix& upstream);

/// dL/dx by central differences, from two forward passes for each entry. x is left as it was.
Matrix measured_gradient(const Forward& forward, Tensor x, const Matrix& upstream, Real step);

/// The largest gap between two matrices' entries, or NaN if either holds one.
Real largest_gap(const Matrix& a, const Matrix& b);

/// Compares the two gradients of every weight, and of any `inputs`. It is an error, which names the
/// weight, if they differ by more than rounding explains: a part in a million of the largest
/// gradient if Real is double, and a part in twenty if it is float.
void require_right_gradients(const Forward& forward, const Parameters& weights,
                             const std::vector<Tensor>& inputs = {});

}  // namespace clearhead
