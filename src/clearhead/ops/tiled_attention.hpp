/// @file
/// Attention in tiles over a packed batch, and the mechanism that turns to it for long inputs.
#pragma once

#include "clearhead/ops/packed_attention.hpp"

namespace clearhead {

/// What packed_attention() gives, up to rounding, in memory that grows only with the length. It
/// never has the weights, so a scope that logs them is handed to packed_attention().
Tensor tiled_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                       const Scope& scope);

/// The same with tiles of another side.
Tensor attention_with_tiles_of(Size side, const Tensor& q, const Tensor& k, const Tensor& v,
                               Size heads, const Scope& scope);

/// The most scores that a head works out at once for one sentence: a megabyte of them.
constexpr Size most_whole_scores = Size{512} * 512;

/// Every layer's usual mechanism: packed_attention(), unless a sentence is long enough for tiles.
Tensor exact_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                       const Scope& scope);

}  // namespace clearhead
