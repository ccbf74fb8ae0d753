// Chapter 39: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 39
// What you write stands in for its namesake in src/clearhead/tensor/rounding.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/rounding.hpp"

namespace clearhead {

RoundedBlock round_between(const WeightBlock& w, float lowest, float highest, Size bits) {
    // Exercise round. Pass the scale through nearest_bf16. One byte stores the zero, so round it to
    // a multiple of 2^bits / 256, and to at most 255 times that. Then give each weight its nearest
    // level. If the scale is 0, return a block of zeros.
    fail("exercise round is not started");
}

}  // namespace clearhead
