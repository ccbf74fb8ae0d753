// Chapter 9: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 9
// What you write stands in for its namesake in src/clearhead/layers/encoder.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include "clearhead/layers/encoder.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor EncoderLayer::operator()(const Tensor& x, const Scope& scope, Dropout& dropout) const {
    // Exercise encoder-layer. Run the two sub-layers that encoder.hpp lists, each inside its own
    // Residual. A Residual takes its input and a function, such as the lambda [&](const Tensor& h)
    // { return ...; }, which must work on h, because that may have been normalised. Pass each
    // sub-layer's result through `dropout`, which is called like a function. An attention takes who
    // asks, who answers, and the scope.
    fail("exercise encoder-layer is not started");
}

}  // namespace clearhead
