/// @file
/// One head's attention, a tile of the scores at a time, as in FlashAttention (Dao et al., 2022).
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "clearhead/ops/attention.hpp"

namespace clearhead {

/// All that a softmax needs to remember of the scores that it has met so far.
struct RunningSoftmax {
    Real largest = -std::numeric_limits<Real>::infinity();  ///< m
    Real total = 0;                                         ///< ℓ = Σ exp(s − m)

    /// Turns more scores into exp(s − m), in place. If they raise m, whatever was added up before
    /// is too large: it must be multiplied by the number that this returns.
    Real take_in(Row scores);

    /// 1 / ℓ, or 0 if a mask has hidden everything.
    Real per_total() const { return total == 0 ? 0 : 1 / total; }

    /// Turns scores that were taken in earlier into their final weights, in place.
    void weigh(Row scores) const;
};

/// A rectangle of the scores.
struct Tile {
    Range queries;  ///< Its rows.
    Range keys;     ///< Its columns.
};

/// The side of a tile. Two tiles and their inputs then fit in a core's own cache.
constexpr Size tile_side = 256;

/// How the scores are cut up, and what is done to each piece.
struct Tiling {
    Mask mask = Mask::none();  ///< Hides keys.
    Size side = tile_side;     ///< The most rows and columns in a tile.
    std::function<void(const Tile&, Matrix& scores)> add_bias = {};         ///< Optional.
    std::function<void(const Tile&, const Matrix& ds)> bias_backward = {};  ///< Is given dL/dS.
};

/// What attend_in_tiles() computes. Nothing in it grows with the number of keys.
struct TiledHead {
    Matrix z;                               ///< [queries, d_v], as attend() gives it
    std::vector<RunningSoftmax> softmaxes;  ///< One for each query, in place of its weights.
};

/// Z = softmax(Q Kᵀ / √d_k) V, with only one tile of Q Kᵀ in memory at a time.
TiledHead attend_in_tiles(Block q, Block k, Block v, const Tiling& tiling = {});

/// Takes dL/dZ back to Q, K and V, working out each tile's weights again.
AttentionGradients attend_in_tiles_backward(Block dz, Block q, Block k, Block v,
                                            const TiledHead& head, const Tiling& tiling = {});

}  // namespace clearhead
