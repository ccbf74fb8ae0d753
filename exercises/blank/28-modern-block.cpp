// Chapter 28: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 28
// What you write stands in for its namesake in src/clearhead/ops/rms_norm.cpp and
// src/clearhead/ops/gate.cpp and src/clearhead/ops/grouped_attention.cpp, and may use all else that
// is there. The headers that hints name are under src/clearhead. To start again, delete this file.

#include <cmath>
#include <utility>

#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/ops/rms_norm.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

Real inverse_rms(const ConstRow& x, Real epsilon) {
    // Exercise rms-norm. Return 1 / r for one token's row, with ε inside the root.
    fail("exercise rms-norm is not started");
}

}  // namespace

Tensor rms_norm(const Tensor& x, const Tensor& gain, Real epsilon) {
    // Exercise rms-norm. Make a Matrix y with one row for each token, from x.value() and the one
    // row of gain.value(). End with:
    // return taped(y, rms_norm_backward, x, gain, epsilon);
    fail("exercise rms-norm is not started");
}

Tensor silu(const Tensor& x) {
    // Exercise swiglu. Use the helper above, and the rule below. gelu, in gelu.cpp, is the pattern
    // to follow.
    fail("exercise swiglu is not started");
}

void silu_backward(Tape& tape, Matrix& dy, const Tensor& x) {
    // Exercise swiglu. Add to tape.gradient(x). You may overwrite dy.
    fail("exercise swiglu is not started");
}

void times_backward(Tape& tape, const Matrix& dy, const Tensor& a, const Tensor& b) {
    // Exercise swiglu. Add to the gradients of both factors. `gated`, in gate.hpp, shows how SwiGLU
    // uses it.
    fail("exercise swiglu is not started");
}

Block shared_columns(Block all, Size head, Size heads, Size group) {
    // Exercise groups. `all` is K or V, which has fewer heads than Q. head_columns, in heads.hpp,
    // cuts out one head.
    fail("exercise groups is not started");
}

Heads attend_groups(Block q, Block k, Block v, Size heads, const Scope& scope) {
    // Exercise groups. Call check_groups. Then run attend for each head of Q, on that head's
    // columns of Q and on the columns of K and V that it shares; scope.group is the size of a
    // group. Return every head's weights, and their results side by side. If scope.bias is set, run
    // attend_with_bias in its place, with the head's offset_bias.
    fail("exercise groups is not started");
}

}  // namespace clearhead
