// Chapter 24: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 24
// What you write stands in for its namesake in src/clearhead/decode/sampling.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// Gives all but the k largest logits the value −∞, which softmax turns into 0.
void keep_largest(Row s, Size k) {
    // Exercise reshape. A k of 0 means no limit. likeliest(s, k) gives the ids of the k largest
    // logits, and the constant `impossible` is minus infinity.
    fail("exercise reshape is not started");
}

/// s / T, after a shift that softmax ignores. The largest is then 0, however small T is.
void divide_by_temperature(Row s, double temperature) {
    // Exercise reshape. Overwrite each logit of the row. The temperature is above 0. row_max(s) is
    // the largest logit.
    fail("exercise reshape is not started");
}

}  // namespace

TokenId token_at(const ConstRow& probabilities, double u) {
    // Exercise draw. u is at least 0 and below 1. Never return a token whose probability is 0, even
    // if rounding leaves the sum of all of them short of u.
    fail("exercise draw is not started");
}

}  // namespace clearhead
