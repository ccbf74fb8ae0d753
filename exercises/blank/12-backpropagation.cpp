// Chapter 12: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 12
// What you write stands in for its namesake in src/clearhead/ops/softmax.cpp and
// src/clearhead/ops/attention.cpp, and may use all else that is there. The headers that hints name
// are under src/clearhead. To start again, delete this file.

#include <cmath>
#include <limits>

#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

void softmax_backward(const ConstRow& p, Row gradient) {
    // Exercise softmax-gradient. `gradient` is a view of one row. It arrives as dL/dp, and must
    // leave as dL/ds.
    fail("exercise softmax-gradient is not started");
}

Matrix scores_gradient(Block dz, Block v, const Matrix& weights) {
    // Exercise attention-gradient. Go back through the last two steps of attend: the mixing of the
    // values, and the softmax of each row. The mask needs no step, because a weight of 0 lets no
    // gradient through.
    fail("exercise attention-gradient is not started");
}

AttentionGradients attend_backward(Block dz, Block q, Block k, Block v, const Matrix& weights) {
    // Exercise attention-gradient. Go on from scores_gradient through the other steps of attend,
    // and return all three gradients.
    fail("exercise attention-gradient is not started");
}

}  // namespace clearhead
