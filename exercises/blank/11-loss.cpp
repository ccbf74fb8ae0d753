// Chapter 11: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 11
// What you write stands in for its namesake in src/clearhead/ops/smoothing.cpp and
// src/clearhead/ops/loss.cpp, and may use all else that is there. The headers that hints name are
// under src/clearhead. To start again, delete this file.

#include <cmath>

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/smoothing.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

TargetShares target_shares(const Smoothing& smoothing, Size classes) {
    // Exercise shares. Return the three numbers that smoothing.hpp describes, for both kinds of
    // Spread. With Spread::others, class 0 gets nothing if smoothing.padding is set, and is an
    // ordinary class if it is not. If ε is 0, the right class gets everything, however few classes
    // there are.
    fail("exercise shares is not started");
}

Tensor cross_entropy(const Tensor& logits, const Ids& targets, const Smoothing& smoothing,
                     Real divisor) {
    // Exercise loss. Find the loss, and also `slope`, its gradient with respect to the logits. A
    // row that does not count adds nothing to either. Use softmax, whose returned number keeps
    // logarithms finite, the helpers in smoothing.hpp and expected_score in loss.cpp. With the loss
    // in a 1x1 Matrix called value, end with:
    // return taped(value, cross_entropy_backward, logits, slope);
    fail("exercise loss is not started");
}

}  // namespace clearhead
