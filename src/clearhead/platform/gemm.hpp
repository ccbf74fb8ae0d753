/// @file
/// The one matrix product, which a build takes from BLAS or from a kernel of our own.
#pragma once

#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

/// A matrix that is stored row after row, to be read as it is or transposed.
struct Factor {
    const Real* first;  ///< Its first number.
    Size stride;        ///< From the start of one stored row to the start of the next.
    bool transposed;    ///< Whether the stored rows are its columns.
};

/// The part of x that starts at this row and column.
inline Factor from(Factor x, Size row, Size column) {
    x.first += x.transposed ? column * x.stride + row : row * x.stride + column;
    return x;
}

/// c = a b + kept · c, for a [m, k], b [k, n] and c [m, n]. If `kept` is 0, c is not read. It stays
/// on the calling thread and in single precision, unless UsingProducts says otherwise.
void gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c);

}  // namespace clearhead::detail
