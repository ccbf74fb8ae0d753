/// @file
/// The network that works on each token by itself.
#pragma once

#include <utility>

#include "clearhead/layers/linear.hpp"
#include "clearhead/layers/shape.hpp"
#include "clearhead/ops/relu.hpp"

namespace clearhead {

using ActivationFunction = Tensor (*)(const Tensor&);  ///< Such as relu() or gelu().

/// FFN(x) = max(0, x W₁ + b₁) W₂ + b₂
struct FeedForward {
    FeedForward(const Parameters& parameters, Size d_model, Size d_ff);

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(const Tensor& x) const;

    Linear expand;                         ///< W₁, [d_model, d_ff]
    Linear contract;                       ///< W₂, [d_ff, d_model]
    ActivationFunction activation = relu;  ///< max(0, x), unless a model chooses another.

    /// The network that a layer of this shape has. If it is gated, W₁ is twice as wide.
    FeedForward(const Parameters& parameters, const LayerShape& shape);
};

/// A layer's FeedForward, or the Experts or other sub-layer that its shape puts in that place.
struct AnyFeedForward : FeedForward {
    AnyFeedForward(const Parameters& parameters, const LayerShape& shape);

    /// An ordinary network.
    AnyFeedForward(FeedForward usual) : FeedForward(std::move(usual)) {}  // NOLINT: implicit

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(const Tensor& x) const { return own ? own(x) : FeedForward::operator()(x); }

    Sublayer own;  ///< If it is set, `expand` and `contract` are empty, and no part of the model.
};

/// The function that a layer of this shape has between the two halves of its network.
ActivationFunction activation_of(const LayerShape& shape);

}  // namespace clearhead
