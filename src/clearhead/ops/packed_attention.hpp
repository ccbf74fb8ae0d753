/// @file
/// Attention over a packed batch: the only operation that must know where sentences begin.
#pragma once

#include <optional>
#include <vector>

#include "clearhead/ops/heads.hpp"
#include "clearhead/tensor/packing.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// Attention weights as they were computed: one entry for each layer, if the batch is one sentence.
using AttentionLog = std::vector<HeadWeights>;

class KeyValueCache;

/// Who may attend to whom. The rows `queries[s]` look at the rows `keys[s]`, and at no others.
/// The query ranges cover every row once. Key ranges may be shared.
struct Scope {
    Packing queries;              ///< Each sentence's rows of Q.
    Packing keys;                 ///< Each sentence's rows of K and V.
    Mask mask = Mask::none();     ///< Applied within each sentence.
    AttentionLog* log = nullptr;  ///< If set, receives each sentence's weights.

    KeyValueCache* cache = nullptr;  ///< If set, `keys` are its rows, and only new ones are given.

    // What a layer adds for its mechanism:
    Size group = 1;                   ///< How many heads of Q share each head of K and V.
    std::optional<Tensor> bias = {};  ///< A table for offset_bias(), to be added to the scores.
};

/// Refuses a scope whose sentences do not pair up, or do not cover the rows of Q.
void check_scope(const Scope& scope, Size query_rows);

/// Where each row of Q stands in its sentence. The queries are the last positions among the keys.
std::vector<Size> query_positions(const Scope& scope);

/// The scope of a single sentence.
Scope one_sentence(Size queries, Size keys, const Mask& mask = Mask::none());

/// attend_heads() on each sentence of the scope. Returns [query tokens, heads · d_v].
Tensor packed_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope);

/// attend_heads_backward() on each sentence.
void packed_attention_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k,
                               const Tensor& v, const Scope& scope, const AttentionLog& weights);

}  // namespace clearhead
