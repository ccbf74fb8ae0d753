// Chapter 29: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 29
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

/// Keeps the fewest probabilities that add up to `share` or more, and scales them to add up to 1.
void keep_nucleus(Row p, double share) {
    // Exercise top-p. `share` is the chapter's p, and a share of 1 keeps everything. likeliest(p,
    // p.size()) gives all the ids, the likeliest first. Set the probabilities that you drop to 0.
    fail("exercise top-p is not started");
}

}  // namespace

}  // namespace clearhead
