#include "clearhead/layers/feed_forward.hpp"

#include <array>

#include "clearhead/layers/experts.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/gelu.hpp"

namespace clearhead {

FeedForward::FeedForward(const Parameters& parameters, Size d_model, Size d_ff)
    : expand(parameters / "expand", d_model, d_ff),
      contract(parameters / "contract", d_ff, d_model) {}

Tensor FeedForward::operator()(const Tensor& x) const {  // [tokens, d_model]
    return contract(activation(expand(x)));              // through [tokens, d_ff]
}

ActivationFunction activation_of(const LayerShape& shape) {
    using Four = std::array<ActivationFunction, 4>;  // in the order of ActivationKind
    constexpr Four plain{relu, gelu, gelu_tanh, silu};
    constexpr Four with_gate{gated<relu>, gated<gelu>, gated<gelu_tanh>, gated<silu>};
    return (shape.gated ? with_gate : plain).at(static_cast<Size>(shape.activation));
}

FeedForward::FeedForward(const Parameters& parameters, const LayerShape& shape)
    : expand(parameters.with_biases(shape.biases) / "expand", shape.d_model,
             (shape.gated ? 2 : 1) * shape.d_ff),
      contract(parameters.with_biases(shape.biases) / "contract", shape.d_ff, shape.d_model),
      activation(activation_of(shape)) {}

AnyFeedForward::AnyFeedForward(const Parameters& parameters, const LayerShape& shape)
    : FeedForward(shape.feed_forward != nullptr || shape.experts > 0
                      ? FeedForward(Parameters(), 1, 0)
                      : FeedForward(parameters, shape)) {
    activation = activation_of(shape);
    if (shape.feed_forward != nullptr) {
        own = shape.feed_forward(parameters, shape);
    } else if (shape.experts > 0) {
        own = Experts(parameters, shape);
    }
}

}  // namespace clearhead
