/// @file
/// One query meets its keys one at a time.
#pragma once

#include <vector>

#include "clearhead/ops/tiles.hpp"

namespace clearhead::ch33 {

/// How things stand after one more key.
struct Meeting {
    Real score;              ///< That key's.
    Real shrink;             ///< What the earlier sums were multiplied by.
    RunningSoftmax softmax;  ///< m and ℓ
    Matrix sum;              ///< u = Σ exp(s − m) v, [1, d_v]
};

/// Takes in the scores, [1, keys], with their values, [keys, d_v], in the given order.
std::vector<Meeting> one_at_a_time(const Matrix& scores, const Matrix& v,
                                   const std::vector<Size>& order);

/// Prints that for chapter 3's "Thinking", in both orders. `scores` may replace its 14 and 12.
void show_by_hand(const Matrix& scores);

}  // namespace clearhead::ch33
