// Chapter 8: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 8
// What you write stands in for its namesake in src/clearhead/layers/positions.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include <algorithm>
#include <cmath>

#include "clearhead/layers/positions.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// PE(pos, 2i) = sin(pos / base^(2i / d_model)), and PE(pos, 2i + 1) is the cosine of the same.
double interleaved_entry(double position, Size column, Size d_model, double base) {
    // Exercise sinusoids. Return the entry in this column, by the formula above. Dividing two Sizes
    // rounds down.
    fail("exercise sinusoids is not started");
}

/// With n = d_model / 2 frequencies, PE(pos, i) = sin(pos / base^(i / (n − 1))), and
/// PE(pos, n + i) is the cosine of the same.
double halves_entry(double position, Size column, Size d_model, double base) {
    // Exercise sinusoids. Return the entry in this column, by the formula above. If d_model is odd,
    // n is rounded down and the last column is 0. If n is 1, the one exponent is 0.
    fail("exercise sinusoids is not started");
}

}  // namespace

}  // namespace clearhead
