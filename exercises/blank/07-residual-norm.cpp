// Chapter 7: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 7
// What you write stands in for its namesake in src/clearhead/ops/layer_norm.cpp and
// src/clearhead/layers/residual.cpp, and may use all else that is there. The headers that hints
// name are under src/clearhead. To start again, delete this file.

#include <cmath>

#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Real standardise(const ConstRow& x, Row& x_hat) {
    // Exercise standardise. x and x_hat are views of rows of equal length, with entries x(j). Write
    // the standardised entries into x_hat, and return the number that you divided by. ε is
    // layer_norm_epsilon.
    fail("exercise standardise is not started");
}

Tensor layer_norm(const Tensor& x, const Tensor& gain, const Tensor& bias) {
    // Exercise layer-norm. Make a Matrix y with one row for each token, from x.value(),
    // gain.value() and bias.value(). standardise writes to a Row variable, so give the row a name
    // first. End with the following line, which chapter 12 explains:
    // return taped(y, layer_norm_backward, x, gain, bias);
    fail("exercise layer-norm is not started");
}

Tensor Residual::connect(const Tensor& x, const Sublayer& sublayer) const {
    // Exercise residual. Handle all three values of `placement`, which shape.hpp lists. Add Tensors
    // with +, and not their matrices, or training could not follow the sum. `norm` is a
    // std::optional.
    fail("exercise residual is not started");
}

}  // namespace clearhead
