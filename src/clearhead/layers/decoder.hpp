/// @file
/// The decoder: a stack of layers that look back at the output so far, and across at the source.
#pragma once

#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/dropout.hpp"

namespace clearhead {

/// What the decoder's two kinds of attention may see.
struct DecoderScopes {
    Scope self;   ///< Target tokens looking at target tokens, under a causal mask.
    Scope cross;  ///< Target tokens looking at their source sentence.
};

/// The scopes for target sentences and their sources, packed in the same order.
DecoderScopes decoder_scopes(const Packing& target, const Packing& source);

/// Masked self-attention, cross-attention and a feed-forward network, each inside a residual
/// connection.
struct DecoderLayer {
    DecoderLayer(const Parameters& parameters, const LayerShape& shape);

    /// `x` is [target tokens, d_model], and `memory`, the encoder's output, [source tokens,
    /// d_model].
    Tensor operator()(const Tensor& x, const Tensor& memory, const DecoderScopes& scopes,
                      Dropout& dropout) const;

    MultiHeadAttention self_attention;   ///< Reads the decoder's own input.
    Residual around_self_attention;      ///< Its residual connection.
    MultiHeadAttention cross_attention;  ///< Projects its own keys and values from the memory.
    Residual around_cross_attention;     ///< Its residual connection.
    AnyFeedForward feed_forward;         ///< Works on each token.
    Residual around_feed_forward;        ///< Its residual connection.
};

/// Decoder layers of one shape, each with its own weights, all reading the same memory.
struct Decoder {
    Decoder(const Parameters& parameters, const LayerShape& shape, Size depth);

    /// From [target tokens, d_model] to the same shape.
    Tensor operator()(Tensor x, const Tensor& memory, const DecoderScopes& scopes,
                      Dropout& dropout) const;

    std::vector<DecoderLayer> layers;     ///< From first to last.
    std::optional<LayerNorm> final_norm;  ///< Only after pre-norm layers.
};

}  // namespace clearhead
