// Chapter 13: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 13
// What you write stands in for its namesake in src/clearhead/train/adam.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <cmath>

#include "clearhead/tensor/error.hpp"
#include "clearhead/train/adam.hpp"

namespace clearhead {

void Adam::update(Size index, const Matrix& g, double rate) {
    // Exercise adam. Update m[index] and v[index], and then the weight. `settings` holds beta1,
    // beta2, epsilon and weight_decay, and `steps` already counts this step. Copy the Tensor of
    // parameters.all()[index], which shares its numbers, and change its mutable_value(). Before the
    // step, a weight whose role() is a matrix or a table loses the share rate · weight_decay of
    // itself.
    fail("exercise adam is not started");
}

}  // namespace clearhead
