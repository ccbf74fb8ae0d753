/// @file
/// Chapter 36's worked example.
#pragma once

#include <vector>

#include "clearhead/tensor/matrix.hpp"

namespace clearhead::ch36 {

/// The loss of some of the tokens, and its gradient.
struct Pass {
    Real loss;        ///< Per learned token.
    Matrix d_logits;  ///< A row for each of the first four tokens.
};

/// For the page's five tokens, of which these are learned.
Pass pass_with(const std::vector<bool>& learned);

void show_by_hand();  ///< Prints the page's numbers.

}  // namespace clearhead::ch36
