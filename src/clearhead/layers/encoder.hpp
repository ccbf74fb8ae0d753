/// @file
/// The encoder: a stack of layers in which every token looks at every other.
#pragma once

#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/dropout.hpp"

namespace clearhead {

/// Self-attention, then a feed-forward network, each inside a residual connection.
struct EncoderLayer {
    EncoderLayer(const Parameters& parameters, const LayerShape& shape);

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(const Tensor& x, const Scope& scope, Dropout& dropout) const;

    MultiHeadAttention self_attention;  ///< Moves information between tokens.
    Residual around_self_attention;     ///< Its residual connection.
    AnyFeedForward feed_forward;        ///< Works on each token.
    Residual around_feed_forward;       ///< Its residual connection.
};

/// Encoder layers of one shape, each with its own weights, run one after another.
struct Encoder {
    Encoder(const Parameters& parameters, const LayerShape& shape, Size depth);

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(Tensor x, const Scope& scope, Dropout& dropout) const;

    std::vector<EncoderLayer> layers;     ///< From first to last.
    std::optional<LayerNorm> final_norm;  ///< Only after pre-norm layers.
};

}  // namespace clearhead
