// Chapter 35: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 35
// What you write stands in for its namesake in src/clearhead/ops/pooling.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include "clearhead/ops/pooling.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor mean_rows(const Tensor& x, const Packing& ranges) {
    // Exercise mean. Make a Matrix y with one row for each range, which has the members `first` and
    // `count`. End with:
    // return taped(y, mean_rows_backward, x, ranges);
    fail("exercise mean is not started");
}

void mean_rows_backward(Tape& tape, const Matrix& dy, const Tensor& x, const Packing& ranges) {
    // Exercise mean. Add to tape.gradient(x), which may hold something already. dy has one row for
    // each range.
    fail("exercise mean is not started");
}

}  // namespace clearhead
