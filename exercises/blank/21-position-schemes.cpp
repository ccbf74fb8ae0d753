// Chapter 21: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 21
// What you write stands in for its namesake in src/clearhead/ops/rotary.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include "clearhead/ops/rotary.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// (a, b) becomes (a cos θ − b sin θ, a sin θ + b cos θ). A `direction` of −1 turns by −θ.
Matrix rotate(Matrix x, const Matrix& sin_cos, Real direction) {
    // Exercise rope. x is your own copy, [tokens, heads · d_k], and `sin_cos` is [tokens, d_k].
    // Turn each pair of neighbouring columns, in every head, and return x. rotary.hpp describes
    // `sin_cos`.
    fail("exercise rope is not started");
}

}  // namespace

}  // namespace clearhead
