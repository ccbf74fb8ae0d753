/// @file
/// The ways to tell a model where its tokens stand: at its input, or inside its self-attention.
#pragma once

#include <optional>
#include <vector>

#include "clearhead/layers/embedding.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/layers/positions.hpp"

namespace clearhead {

/// How a model learns of word order.
enum class PositionScheme {
    sinusoidal,  ///< fixed sinusoids added to the embeddings, as in the paper
    none,        ///< not at all
    learned,     ///< a learned vector for each position, added to the embeddings
    relative,    ///< a learned bias on the scores, for each head and offset
    rope,        ///< queries and keys rotated by their positions
    alibi,       ///< a fixed penalty on the scores that grows with distance
};

/// What a scheme adds to the embeddings: sinusoids, learned vectors, or nothing.
struct InputPositions : PositionalEncoding {
    InputPositions(const Parameters& parameters, PositionScheme chosen, Size max_length,
                   Size d_model, SinusoidLayout layout = SinusoidLayout::interleaved,
                   double scale = 0);
    using PositionalEncoding::operator=;  ///< Replaces the sinusoids.

    /// Row i of `x`, [tokens, d_model], stands at `positions[i]` in its sentence.
    Tensor operator()(const Tensor& x, const std::vector<Size>& positions) const;

    PositionScheme scheme;             ///< Which scheme.
    std::optional<Embedding> learned;  ///< [max_length, d_model], for PositionScheme::learned.
};

/// Adam moves a weight by about the learning rate at each step, which is too slow for a bias that
/// must grow to several units. The bias is therefore a multiple of the weight.
constexpr Real relative_gain = 16;  // part of the model format

/// ALiBi's table for offset_bias(), [heads, 2 · reach + 1]: −mₕ · distance, where head h, counted
/// from 1, has the slope mₕ = 2^(−8h / heads).
Matrix alibi_table(Size heads, Size reach);

/// What a scheme does inside self-attention. A learned bias is entered in the register.
AttentionPositions attention_positions(const Parameters& parameters, PositionScheme scheme,
                                       const LayerShape& shape, Size max_length);

/// Refuses a layer that has a bias, if its mechanism would leave that out.
void require_heeds_bias(const MultiHeadAttention& layer);

/// Plugs a mechanism into the self-attention of every layer of an Encoder or a Decoder.
template <typename Layers>
void use_self_attention(Layers& stack, const AttentionMechanism& mechanism) {
    for (auto& layer : stack.layers) {
        layer.self_attention.mechanism = mechanism;
        require_heeds_bias(layer.self_attention);
    }
}

/// Gives a stack the position scheme and any Performer that a model's config asks for.
template <typename Layers, typename Config>
void set_up_self_attention(Layers& stack, const Parameters& parameters, const Config& config) {
    const LayerShape& shape = config.layer;
    const AttentionPositions positions =
        attention_positions(parameters, config.positions, shape, config.max_length);
    for (auto& layer : stack.layers) {
        layer.self_attention.positions = positions;
    }
    if (shape.performer_features > 0) {
        use_self_attention(
            stack, performer(shape.performer_features, shape.key_width(), shape.performer_seed));
    }
}

}  // namespace clearhead
