// Chapter 6: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 6
// What you write stands in for its namesake in src/clearhead/ops/relu.cpp and
// src/clearhead/layers/feed_forward.cpp, and may use all else that is there. The headers that hints
// name are under src/clearhead. To start again, delete this file.

#include <array>

#include "clearhead/layers/experts.hpp"
#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/gelu.hpp"
#include "clearhead/ops/relu.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor relu(const Tensor& x) {
    // Exercise feed-forward. Make a Matrix y from x.value(), entry by entry. End with this line,
    // which chapter 12 explains:
    // return taped(y, relu_backward, x);
    fail("exercise feed-forward is not started");
}

Tensor FeedForward::operator()(const Tensor& x) const {
    // Exercise feed-forward. Use the members `expand`, `contract` and `activation`. Each is called
    // like a function.
    fail("exercise feed-forward is not started");
}

}  // namespace clearhead
