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

/// attend() with Z = softmax(Q Kᵀ / √d_k + B) V, for a bias B of [queries, keys].
Attention attend_with_bias(Block q, Block k, Block v, const Matrix& bias, const Mask& mask);

/// Takes one sentence's dL/dZ back to the scope's table.
void bias_backward(Tape& tape, Block dz, Block v, const HeadWeights& weights, const Scope& scope);

}  // namespace clearhead
