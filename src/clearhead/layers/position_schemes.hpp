/// @file
/// The ways to tell a model where its tokens stand: at its input, or inside its self-attention.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clearhead/layers/embedding.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/positions.hpp"

namespace clearhead {

/// How a model learns of word order.
enum class PositionScheme {
    sinusoidal,  ///< fixed waves added to the embeddings, as in the paper
    none,        ///< not at all
    learned,     ///< a learned vector for each position, added to the embeddings
    relative,    ///< a learned bias on the scores, for each head and offset
    rope,        ///< queries and keys turned by their positions
    alibi,       ///< a fixed penalty on the scores that grows with distance
};

/// What a scheme adds to the embeddings: sinusoids, learned vectors, or nothing.
struct InputPositions : PositionalEncoding {
    InputPositions(const Parameters& parameters, PositionScheme chosen, Size max_length,
                   Size d_model, SinusoidLayout layout = SinusoidLayout::interleaved);
    using PositionalEncoding::operator=;  ///< Replaces the sinusoids.

    /// Row i of `x`, [tokens, d_model], stands at `positions[i]` in its sentence.
    Tensor operator()(const Tensor& x, const std::vector<Size>& positions) const;

    /// Gives learned vectors the scale that the tokens' have.
    void scale_like(const Embedding& tokens);

    PositionScheme scheme;             ///< Which scheme.
    std::optional<Embedding> learned;  ///< [max_length, d_model], for PositionScheme::learned.
};

/// Unless its shape says otherwise, the relative scheme tells apart the offsets from −16 to 16.
constexpr Size relative_reach = LayerShape{}.relative_reach;

/// Adam moves a weight by about the learning rate at each step, which is too slow for a bias that
/// must grow to several units. The bias is therefore a multiple of the weight.
constexpr Real relative_gain = 16;  // part of the model format

/// ALiBi's table for offset_bias(), [heads, 2 · reach + 1]: −mₕ · distance, where head h, counted
/// from 1, has the slope mₕ = 2^(−8h / heads).
Matrix alibi_table(Size heads, Size reach);

/// packed_attention() on queries and keys that have been turned by their positions. `waves` is
/// sinusoids(max_length, d_k). With fewer queries than keys, the queries are the last positions.
Tensor rotary_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope, const Matrix& waves);

/// The same round any other mechanism.
Tensor rotary_around(const AttentionMechanism& inner, const Tensor& q, const Tensor& k,
                     const Tensor& v, Size heads, Scope scope, const Matrix& waves);

/// RoPE round any mechanism.
struct RotatedAttention {
    /// As packed_attention() is called.
    Tensor operator()(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                      const Scope& scope) const {
        return rotary_around(inner, q, k, v, heads, scope, waves.value());
    }

    Tensor waves;                                ///< sinusoids(max_length, d_k)
    AttentionMechanism inner = exact_attention;  ///< Is given the turned queries and keys.
};

/// A bias on the scores, round any mechanism that hands its scope on to packed_attention().
struct BiasedAttention {
    /// As packed_attention() is called. It is an error if `inner` leaves the bias out.
    Tensor operator()(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                      Scope scope) const;

    std::string
        scheme;     ///< Biases add up, but within one of the same scheme, only the inner counts.
    Tensor table;   ///< For offset_bias().
    Real gain = 1;  ///< Multiplies the table.
    AttentionMechanism inner = exact_attention;  ///< Finds the bias in its scope.
};

/// The self-attention that a scheme calls for. The layers of one stack all share it.
AttentionMechanism self_attention_for(const Parameters& parameters, PositionScheme scheme,
                                      const LayerShape& shape, Size max_length);

/// `mechanism`, inside whichever of RoPE and the biases are round `old`.
AttentionMechanism within_scheme_of(const AttentionMechanism& old,
                                    const AttentionMechanism& mechanism);

/// Plugs a mechanism into the self-attention of every layer of an Encoder or a Decoder. The
/// position scheme stays, and wraps it.
template <typename Layers>
void use_self_attention(Layers& stack, const AttentionMechanism& mechanism) {
    for (auto& layer : stack.layers) {
        AttentionMechanism& own = layer.self_attention.mechanism;
        own = within_scheme_of(own, mechanism);
    }
}

}  // namespace clearhead
