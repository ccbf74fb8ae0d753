/// @file
/// Multi-head attention with its four projections.
#pragma once

#include <optional>

#include "clearhead/layers/layer_norm.hpp"
#include "clearhead/layers/linear.hpp"
#include "clearhead/layers/mechanism.hpp"
#include "clearhead/layers/shape.hpp"

namespace clearhead {

/// What a position scheme does inside self-attention. The layers of a stack share these tables.
struct AttentionPositions {
    std::optional<Tensor> rope = {};  ///< sinusoids(max_length, d_k), by which Q and K are rotated.
    std::optional<Tensor> bias = {};  ///< A table for offset_bias(),
    Real gain = 1;                    ///< which is multiplied by this.
};

/// RMSNorms of width d_k, which all the heads share.
struct HeadNorms {
    LayerNorm q;  ///< For each head's queries.
    LayerNorm k;  ///< For each head's keys.
};

/// Concat(head₀, head₁, …) W^O, with queries from X, and keys and values from the memory.
/// Each projection holds the matrices of all heads side by side.
struct MultiHeadAttention {
    MultiHeadAttention(const Parameters& parameters, const LayerShape& shape);

    /// `x` asks and `memory` answers. For self-attention they are the same tensor.
    /// Both are [tokens, d_model], and the result has the shape of `x`.
    Tensor operator()(const Tensor& x, const Tensor& memory, const Scope& scope) const;

    /// Every head's Z, side by side, from the projected queries, keys and values.
    Tensor run_heads(Tensor q, Tensor k, Tensor v, Scope scope) const;

    Size heads;  ///< How many heads.
    Linear w_q;  ///< [d_model, heads · d_k]
    Linear w_k;  ///< [d_model, heads · d_k]
    Linear w_v;  ///< [d_model, heads · d_v]
    Linear w_o;  ///< [heads · d_v, d_model]

    Size group;  ///< How many heads share their keys and values, which narrows W^K and W^V.
    std::optional<HeadNorms> norms;                  ///< Only in some models, such as Qwen3.
    AttentionPositions positions;                    ///< Nothing, in the paper's model.
    AttentionMechanism mechanism = exact_attention;  ///< What the heads compute.
    ProbeSite probe_site;                            ///< Shows each head's weights and output.
};

}  // namespace clearhead
