/// @file
/// The sizes of a layer.
#pragma once

#include <functional>

#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// Attention or a feed-forward network: anything from [tokens, d_model] to the same shape.
using Sublayer = std::function<Tensor(const Tensor&)>;

/// Where the layer norm stands in a residual connection.
enum class Norm {
    post,  ///< LayerNorm(x + Sublayer(x)), as in the paper
    pre,   ///< x + Sublayer(LayerNorm(x)), which is easier to train
    none,  ///< x + Sublayer(x)
};

/// What stands between the feed-forward network's two layers.
enum class ActivationKind {
    relu,       ///< as in the paper
    gelu,       ///< as in BERT
    gelu_tanh,  ///< as in GPT-2
    silu,       ///< as in Llama, which also gates it
};

/// What a norm divides a token's vector by.
enum class NormKind {
    layer,  ///< its deviation from its mean, as in the paper
    rms,    ///< its root mean square, as in T5 and Llama
};

/// The shape of an encoder or decoder layer. The defaults are the paper's base model.
struct LayerShape {
    Size d_model = 512;      ///< The width of a token's vector between layers.
    Size heads = 8;          ///< How many heads attend side by side.
    Size d_k = 0;            ///< The width of one head's queries and keys; 0 for d_model / heads.
    Size d_v = 0;            ///< The width of one head's values; 0 for d_model / heads.
    Size d_ff = 2048;        ///< The width inside the feed-forward network.
    Norm norm = Norm::post;  ///< Where the layer norms stand.

    double norm_epsilon = 1e-5;                        ///< Added to a norm's variance.
    ActivationKind activation = ActivationKind::relu;  ///< Inside the feed-forward network.
    bool biases = true;                                ///< In the projections and the norms.
    double rope_base = 10000;                          ///< Decides RoPE's slowest frequency.
    Size performer_features = 0;  ///< Of a Performer in the self-attention; 0 for exact attention.
    Size performer_seed = 1;      ///< Decides that Performer's directions.
    NormKind norm_kind = NormKind::layer;  ///< Layer norm or RMSNorm.
    bool gated = false;        ///< Whether the activation multiplies a second projection.
    Size kv_heads = 0;         ///< How many heads of keys and values; 0 for as many as of queries.
    Size relative_reach = 16;  ///< The farthest offset that a relative bias tells apart.
    Size experts = 0;  ///< How many feed-forward networks a router chooses among; 0 for no router.
    Size active_experts = 2;   ///< How many of them it chooses for each token.
    bool head_norm = false;    ///< Whether each head's queries and keys go through an RMSNorm.
    double rope_stretch = 1;   ///< Slows RoPE's slowest waves by this factor, as in Llama 3,
    Size rope_context = 8192;  ///< which are those with less than a few turns in so many tokens.

    /// Builds a sub-layer of your own in the feed-forward network's place. See make_sublayer().
    Sublayer (*feed_forward)(const Parameters&, const LayerShape&) = nullptr;

    Size key_width() const;     ///< d_k, or its default.
    Size value_width() const;   ///< d_v, or its default.
    Size shared_heads() const;  ///< kv_heads, or its default.
};

/// For LayerShape::feed_forward, where a `Layer` is constructed and called as a FeedForward is.
template <typename Layer>
Sublayer make_sublayer(const Parameters& parameters, const LayerShape& shape) {
    return Layer(parameters, shape);
}

}  // namespace clearhead
