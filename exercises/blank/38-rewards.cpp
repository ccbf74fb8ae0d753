// Chapter 38: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 38
// What you write stands in for its namesake in src/clearhead/ops/reward_loss.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include <cmath>

#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

std::vector<Real> group_advantages(const std::vector<Real>& rewards) {
    // Exercise advantages. The standard deviation divides by the number of rewards, and not by one
    // fewer. Work in double, so that equal rewards have exactly their own mean.
    fail("exercise advantages is not started");
}

}  // namespace clearhead
