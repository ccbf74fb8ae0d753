// Chapter 3: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 3
// What you write stands in for its namesake in src/clearhead/ops/attention.cpp and
// src/clearhead/ops/softmax.cpp, and may use all else that is there. The headers that hints name
// are under src/clearhead. To start again, delete this file.

#include <cmath>
#include <limits>

#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Matrix attention_scores(Block q, Block k) {
    // Exercise scores. Return a [queries, keys] matrix that scores every query against every key,
    // scaled as the chapter says. d_k is the width of a key. clearhead/tensor/block.hpp has what a
    // Block can do.
    fail("exercise scores is not started");
}

Real softmax(Row scores) {
    // Exercise softmax. `scores` is a view of one row: overwrite its entries with their weights.
    // scores(j) is an entry and scores.size() their number. No exponential may overflow, even for a
    // score of 10000. Return log Σ exp(s) of the original scores, which must not overflow either.
    // If every score is −∞, make the weights 0 and return −∞. In C++, ∞ is
    // std::numeric_limits<Real>::infinity().
    fail("exercise softmax is not started");
}

Matrix softmax_rows(Matrix scores) {
    // Exercise softmax. `scores` is your own copy. Turn each of its rows into weights with the
    // function that you wrote above, and return it. row(m, i) is a view of row i.
    fail("exercise softmax is not started");
}

Attention attend(Block q, Block k, Block v, const Mask& mask) {
    // Exercise attend. Put the pieces together: score, let mask.hide() have its say, share out, and
    // mix the values. Return both members of an Attention, which attention.hpp describes.
    fail("exercise attend is not started");
}

}  // namespace clearhead
