/// @file
/// Chapter 35's worked examples.
#pragma once

#include "clearhead/tensor/matrix.hpp"

namespace clearhead::ch35 {

/// One text's way from its tokens' vectors to its loss, and back.
struct Pass {
    Matrix v;   ///< The pooled vector.
    Matrix p;   ///< Each label's probability.
    Real loss;  ///< For the second label.
    Matrix dh;  ///< The gradient of the tokens' vectors.
};

/// `h` has two columns. The head is the page's.
Pass pass_with(const Matrix& h);

void show_by_hand();  ///< Prints the page's numbers.

}  // namespace clearhead::ch35
