#include "clearhead/ops/tiles.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

constexpr Real hidden = -std::numeric_limits<Real>::infinity();

/// Every tile in which some query sees some key. No query sees more than a later one does.
std::vector<Tile> visible_tiles(Size queries, Size keys, const Tiling& tiling) {
    require(tiling.side > 0, "a tile needs a side of at least 1");
    std::vector<Tile> tiles;
    for (Size top = 0; top < queries; top += tiling.side) {
        const Size height = std::min(tiling.side, queries - top);
        const Size seen = tiling.mask.visible_keys(top + height - 1, queries, keys);
        for (Size left = 0; left < seen; left += tiling.side) {
            tiles.push_back({{top, height}, {left, std::min(tiling.side, seen - left)}});
        }
    }
    return tiles;
}

/// One tile of Q Kᵀ / √d_k, with any bias added, and with −∞ in every hidden place.
Matrix tile_scores(Block q, Block k, const Tile& tile, const Tiling& tiling) {
    Matrix scores = attention_scores(q.take_rows(tile.queries), k.take_rows(tile.keys));
    if (tiling.add_bias) {
        tiling.add_bias(tile, scores);
    }
    for (Size i = 0; i < rows(scores); ++i) {
        const Size seen = tiling.mask.visible_keys(tile.queries.first + i, q.rows(), k.rows());
        for (Size j = seen - std::min(seen, tile.keys.first); j < columns(scores); ++j) {
            scores(i, j) = hidden;
        }
    }
    return scores;
}

}  // namespace

Real RunningSoftmax::take_in(Row scores) {
    const Real before = largest;
    largest = std::max(row_max(scores), before);
    if (largest == hidden) {  // so far, a mask has hidden everything
        scores.fill(0);
        return 0;
    }
    const Real shrink = std::exp(before - largest);
    xt::noalias(scores) = xt::exp(scores - largest);
    total = shrink * total + row_sum(scores);
    return shrink;
}

void RunningSoftmax::weigh(Row scores) const {
    xt::noalias(scores) = xt::exp(scores - (largest == hidden ? 0 : largest)) * per_total();
}

TiledHead attend_in_tiles(Block q, Block k, Block v, const Tiling& tiling) {
    require(k.rows() == v.rows(), "there are {} keys but {} values", k.rows(), v.rows());
    TiledHead head{zeros(q.rows(), v.columns()), std::vector<RunningSoftmax>(q.rows())};
    for (const Tile& tile : visible_tiles(q.rows(), k.rows(), tiling)) {
        Matrix shares = tile_scores(q, k, tile, tiling);
        for (Size i = 0; i < rows(shares); ++i) {
            const Size query = tile.queries.first + i;
            row(head.z, query) *= head.softmaxes[query].take_in(row(shares, i));
        }
        add_rows(head.z, product(shares, v.take_rows(tile.keys)), tile.queries.first);
    }
    for (Size query = 0; query < q.rows(); ++query) {
        row(head.z, query) *= head.softmaxes[query].per_total();
    }
    return head;
}

AttentionGradients attend_in_tiles_backward(Block dz, Block q, Block k, Block v,
                                            const TiledHead& head, const Tiling& tiling) {
    const Matrix dz_rows = dz.copy();
    require_shape(dz_rows, rows(head.z), columns(head.z), "the gradient of Z");
    AttentionGradients sums{zeros(q.rows(), q.columns()), zeros(k.rows(), k.columns()),
                            zeros(v.rows(), v.columns())};
    for (const Tile& tile : visible_tiles(q.rows(), k.rows(), tiling)) {
        const Block own_dz = dz.take_rows(tile.queries);
        Matrix weights = tile_scores(q, k, tile, tiling);
        Matrix ds = product(own_dz, transposed(v.take_rows(tile.keys)));  // so far the weights'
        for (Size i = 0; i < rows(ds); ++i) {
            const Size query = tile.queries.first + i;
            head.softmaxes[query].weigh(row(weights, i));
            const Real average = row_dot(row(head.z, query), row(dz_rows, query));  // of all keys
            xt::noalias(row(ds, i)) = row(weights, i) * (row(ds, i) - average);
        }
        if (tiling.bias_backward) {
            tiling.bias_backward(tile, ds);
        }
        add_rows(sums.dq, product(ds, k.take_rows(tile.keys)), tile.queries.first);
        add_rows(sums.dk, product(transposed(ds), q.take_rows(tile.queries)), tile.keys.first);
        add_rows(sums.dv, product(transposed(weights), own_dz), tile.keys.first);
    }
    const Real root_d_k = std::sqrt(static_cast<Real>(k.columns()));
    sums.dq /= root_d_k;
    sums.dk /= root_d_k;
    return sums;
}

}  // namespace clearhead
