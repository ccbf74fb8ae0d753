/// @file
/// Multi-head attention with its four projections.
#pragma once

#include <functional>

#include "clearhead/layers/linear.hpp"
#include "clearhead/layers/shape.hpp"
#include "clearhead/ops/tiled_attention.hpp"

namespace clearhead {

/// Anything that is called as packed_attention() is, and can stand in for it.
using AttentionMechanism = std::function<Tensor(const Tensor& q, const Tensor& k, const Tensor& v,
                                                Size heads, const Scope& scope)>;

/// Concat(head₀, head₁, …) W^O, with queries from X, and keys and values from the memory.
/// Each projection holds the matrices of all heads side by side.
struct MultiHeadAttention {
    MultiHeadAttention(const Parameters& parameters, const LayerShape& shape);

    /// `x` asks and `memory` answers. For self-attention they are the same tensor.
    /// Both are [tokens, d_model], and the result has the shape of `x`.
    Tensor operator()(const Tensor& x, const Tensor& memory, const Scope& scope) const;

    /// The same for keys and values that have been projected already.
    Tensor look_up(const Tensor& x, const Tensor& k, const Tensor& v, const Scope& scope) const;

    /// Every head's Z, side by side: the `mechanism`, and whatever probes make of its heads.
    Tensor run_heads(const Tensor& q, const Tensor& k, const Tensor& v, const Scope& scope) const;

    Size heads;  ///< How many heads.
    Linear w_q;  ///< [d_model, heads · d_k]
    Linear w_k;  ///< [d_model, heads · d_k]
    Linear w_v;  ///< [d_model, heads · d_v]
    Linear w_o;  ///< [heads · d_v, d_model]

    Size group;  ///< How many heads share their keys and values, which narrows W^K and W^V.
    AttentionMechanism mechanism = exact_attention;  ///< What the heads compute.
    ProbeSite probe_site;                            ///< Shows each head's weights and output.
};

}  // namespace clearhead
