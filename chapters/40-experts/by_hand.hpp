/// @file
/// Chapter 40's worked example.
#pragma once

#include "clearhead/tensor/matrix.hpp"

namespace clearhead::ch40 {

/// One token's way through three experts, whose outputs are the page's, with dy = [1, 0].
struct Pass {
    Matrix gates;     ///< For each expert.
    Matrix y;         ///< The mixture.
    Matrix d_scores;  ///< The gradient of the router's scores.
};

Pass pass_with(const Matrix& scores, Size active);  ///< For three scores.

void show_by_hand(const Matrix& scores, Size active);  ///< Prints the page's numbers.

}  // namespace clearhead::ch40
