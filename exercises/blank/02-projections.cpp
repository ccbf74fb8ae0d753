// Chapter 2: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 2
// What you write stands in for its namesake in src/clearhead/ops/linear.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include "clearhead/ops/linear.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor linear(const Tensor& x, const Tensor& w, const Tensor& b) {
    // Exercise linear. Make a Matrix y from x.value(), w.value() and b.value(), which has one row.
    // product(a, b) multiplies two matrices. End with this line, which chapter 12 explains:
    // return taped(y, linear_backward, x, w, b);
    fail("exercise linear is not started");
}

}  // namespace clearhead
