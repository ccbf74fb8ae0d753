/// @file
/// One token, one 2x2 weight, and an update of rank 1.
#pragma once

#include "clearhead/tensor/matrix.hpp"

namespace clearhead::ch32 {

/// What one pass says, for the loss ½ |y − (5, 0)|².
struct Pass {
    Matrix y;   ///< x W + (x A) B, with x = (3, 1) and W = [1 0; 1 1]
    Matrix da;  ///< [2, 1]
    Matrix db;  ///< [1, 2]
};

/// Forward and backward, with this A and B.
Pass pass_with(const Matrix& a, const Matrix& b);

/// Prints two passes with a step of descent between them, and the merged weight.
void show_by_hand();

}  // namespace clearhead::ch32
