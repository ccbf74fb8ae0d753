/// @file
/// Attention whose scores also depend on how far each key stands from the query.
#pragma once

#include "clearhead/ops/packed_attention.hpp"

namespace clearhead {

/// One head's bias, [queries, keys]. The `table` is [heads, 2 · reach + 1]: its middle column is
/// for a key at the query's own position, those to the left for earlier keys and those to the right
/// for later ones. Keys beyond the reach share the outermost column. With fewer queries than keys,
/// the queries are the last positions.
Matrix offset_bias(const Matrix& table, Size head, Size queries, Size keys);

/// The same between the queries and the keys at any positions.
Matrix bias_between(const Matrix& table, Size head, Range queries, Range keys);

/// Adds dL/dS, whose first query and key stand at these positions, to the entries that B came from.
void add_by_offset(Matrix& d_table, Size head, const Matrix& ds, Size first_query, Size first_key);

/// attend() with the scope's mask, and with this head's part of any biases that it has.
Attention attend_as_head(Block q, Block k, Block v, Size head, const Scope& scope);

/// Takes one sentence's dL/dZ back to the scope's tables.
void biases_backward(Tape& tape, Block dz, Block v, const HeadWeights& weights, const Scope& scope);

/// packed_attention() with Z = softmax(Q Kᵀ / √d_k + B) V, where B is each head's offset_bias().
/// The table takes the place of any biases that the scope has.
Tensor biased_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope, const Tensor& table);

/// Q, K and V get their gradients as in plain attention. Each entry of the table gets those of all
/// the scores that it was added to.
void biased_attention_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k,
                               const Tensor& v, const Scope& scope, const Tensor& table,
                               const AttentionLog& weights);

}  // namespace clearhead
