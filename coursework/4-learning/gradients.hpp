/// @file
/// Checking a rule against finite differences, as chapter 12 does.
#pragma once

#include "checker/check.hpp"
#include "clearhead/train/gradient_check.hpp"

namespace clearhead::coursework {

inline void expect_gradient(std::string_view what, const Forward& forward, const Tensor& x) {
    const Tensor y = forward();
    const Matrix upstream = any_matrix(y.rows(), y.columns());
    expect_roughly(what, derived_gradient(forward, x, upstream),
                   measured_gradient(forward, x, upstream, 0.01));
}

}  // namespace clearhead::coursework
