// Chapter 37: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 37
// What you write stands in for its namesake in src/clearhead/ops/preference_loss.cpp, and may use
// all else that is there. The headers that hints name are under src/clearhead. To start again,
// delete this file.

#include <algorithm>
#include <cmath>

#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Matrix preference_margins(const Matrix& log_p, const Matrix& reference, Real beta) {
    // Exercise preference-loss. Row 2i of each matrix is pair i's chosen answer, and row 2i + 1 its
    // rejected one.
    fail("exercise preference-loss is not started");
}

Tensor preference_loss(const Tensor& log_p, const Matrix& reference, Real beta, Real divisor) {
    // Exercise preference-loss. The result is 1x1, and must be finite even for a margin of -200.
    // Hand it to taped, with the rule below and what that rule needs.
    fail("exercise preference-loss is not started");
}

void preference_loss_backward(Tape& tape, const Matrix& dy, const Tensor& log_p,
                              const Matrix& margins, Real scale) {
    // Exercise preference-gradient. Add to tape.gradient(log_p), which may hold something already.
    // dy is 1x1.
    fail("exercise preference-gradient is not started");
}

}  // namespace clearhead
