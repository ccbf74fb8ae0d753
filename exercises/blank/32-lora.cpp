// Chapter 32: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 32
// What you write stands in for its namesake in src/clearhead/ops/low_rank.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <utility>

#include "clearhead/ops/low_rank.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor add_low_rank(const Tensor& y, const Tensor& x, const Tensor& a, const Tensor& b) {
    // Exercise low-rank. Make a Matrix h, which is x A, and from it the Matrix `sum`. Never form A
    // B, which is as large as W. End with:
    // return taped(sum, add_low_rank_backward, y, x, a, b, h);
    fail("exercise low-rank is not started");
}

void add_low_rank_backward(Tape& tape, Matrix& dy, const Tensor& y, const Tensor& x,
                           const Tensor& a, const Tensor& b, const Matrix& h) {
    // Exercise low-rank-gradient. Four tensors need a gradient: b, a, x and y.
    // add_product(tape.gradient(t), m, n) adds the product of m and n to what t has already, and
    // tape.add_gradient(t, m) adds m.
    fail("exercise low-rank-gradient is not started");
}

}  // namespace clearhead
