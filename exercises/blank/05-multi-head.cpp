// Chapter 5: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 5
// What you write stands in for its namesake in src/clearhead/ops/heads.cpp and
// src/clearhead/layers/multi_head_attention.cpp, and may use all else that is there. The headers
// that hints name are under src/clearhead. To start again, delete this file.

#include <numbers>
#include <tuple>

#include "clearhead/layers/head_probes.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/ops/heads.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Block head_columns(Block all, Size head, Size heads) {
    // Exercise head-columns. Return a view of the columns that belong to head number `head`,
    // counted from 0. Refuse, with require(condition, "message"), a number of heads that cannot
    // share the columns evenly. clearhead/tensor/block.hpp has what a Block can do.
    fail("exercise head-columns is not started");
}

Tensor MultiHeadAttention::operator()(const Tensor& x, const Tensor& memory,
                                      const Scope& scope) const {
    // Exercise multi-head. Project the queries, the keys and the values: which of the two tensors
    // asks, and which answers? A Linear is called like a function. run_heads(q, k, v, scope) runs
    // all the heads and joins their results, and then one projection remains.
    fail("exercise multi-head is not started");
}

}  // namespace clearhead
