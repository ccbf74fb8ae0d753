/// @file
/// Half a Transformer: one stack of layers, with no cross-attention.
#pragma once

#include <optional>
#include <vector>

#include "clearhead/layers/encoder.hpp"
#include "clearhead/layers/generator.hpp"
#include "clearhead/layers/position_schemes.hpp"
#include "clearhead/models/config.hpp"

namespace clearhead {

/// What BERT has between its last layer and its generator.
struct OutputLayer {
    OutputLayer(const Parameters& parameters, const LayerShape& shape);

    /// From [tokens, d_model] to the same shape.
    Tensor operator()(const Tensor& x) const { return norm(activation(projection(x))); }

    Linear projection;              ///< [d_model, d_model]
    ActivationFunction activation;  ///< That of the feed-forward networks, without any gate.
    LayerNorm norm;                 ///< Of the layers' kind.
};

/// Embeddings, positions, self-attention layers and a generator. The mask alone decides whether
/// they make an encoder or a decoder.
struct Stack {
    Stack(const Parameters& parameters, const StackConfig& config);

    /// The logits, [tokens, classes]. `log`, if set, receives the attention weights.
    Tensor operator()(const Sentences& input, const Mask& mask, const Noise& noise = {},
                      AttentionLog* log = nullptr) const;

    /// The same without the generator: [tokens, d_model].
    Tensor states(const Sentences& input, const Mask& mask, const Noise& noise = {},
                  AttentionLog* log = nullptr) const;

    /// The same for tokens that may follow others, which are in the scope's cache.
    Tensor states(const Sentences& input, const Scope& scope, const Noise& noise = {}) const;

    /// What the first layer is given for tokens at these places, before dropout.
    Tensor inputs(const Ids& ids, const std::vector<Size>& places) const;
    /// The logits of some of the last layer's rows.
    Tensor outputs(const Tensor& states) const;

    Embedding embedding;       ///< Tokens to vectors.
    InputPositions positions;  ///< Added to them.
    Encoder encoder;           ///< Self-attention and feed-forward layers.
    Generator generator;       ///< Vectors to logits.

    OptionalUpdate table_update;  ///< Empty, unless a LowRankAdapter lets some tokens' rows learn.
    std::optional<LayerNorm> input_norm;      ///< If the config asks for it.
    std::optional<OutputLayer> output_layer;  ///< If the config asks for it.
};

}  // namespace clearhead
