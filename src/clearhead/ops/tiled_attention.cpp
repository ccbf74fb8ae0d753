#include "clearhead/ops/tiled_attention.hpp"

#include <utility>
#include <vector>

#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/shared_attention.hpp"
#include "clearhead/ops/tiles.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// One head's work on one sentence.
struct HeadJob {
    Range queries;
    Range keys;
    Size head;
    Size heads;
    TiledHead done = {};

    /// Its part of Q, or of anything else that has columns for every head.
    Block own(const Matrix& x) const {
        return head_columns(Block(x).take_rows(queries), head, heads);
    }
    /// Its part of K or V.
    Block shared(const Tensor& x, const Scope& scope) const {
        return shared_columns(Block(x.value()).take_rows(keys), head, heads, scope.group);
    }
    /// The positions of a tile's queries, which are the last among the keys.
    Range positions(const Tile& tile) const {
        require(queries.count <= keys.count, "{} queries cannot stand among {} keys", queries.count,
                keys.count);
        return {keys.count - queries.count + tile.queries.first, tile.queries.count};
    }
};

/// The scope's mask and bias, tile by tile. The bias's gradient goes to `tape`.
Tiling tiling_for(const HeadJob& job, const Scope& scope, Size side, Tape* tape) {
    Tiling tiling{scope.mask, side};
    if (scope.bias) {
        tiling.add_bias = [&](const Tile& tile, Matrix& scores) {
            xt::noalias(scores) +=
                bias_between(scope.bias->value(), job.head, job.positions(tile), tile.keys);
        };
    }
    if (scope.bias && tape != nullptr && tape->wants(*scope.bias)) {
        tiling.bias_backward = [&, tape](const Tile& tile, const Matrix& ds) {
            add_by_offset(tape->gradient(*scope.bias), job.head, ds, job.positions(tile).first,
                          tile.keys.first);
        };
    }
    return tiling;
}

void tiles_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k, const Tensor& v,
                    const Scope& scope, Size side, const std::vector<HeadJob>& jobs) {
    for (const HeadJob& job : jobs) {
        const auto [dq, dk, dv] = attend_in_tiles_backward(
            job.own(dz), job.own(q.value()), job.shared(k, scope), job.shared(v, scope), job.done,
            tiling_for(job, scope, side, &tape));
        add_at(tape.gradient(q), dq, job.queries.first, job.head * columns(dq));
        add_at(tape.gradient(k), dk, job.keys.first, job.head / scope.group * columns(dk));
        add_at(tape.gradient(v), dv, job.keys.first, job.head / scope.group * columns(dv));
    }
}

}  // namespace

Tensor attention_with_tiles_of(Size side, const Tensor& q, const Tensor& k, const Tensor& v,
                               Size heads, const Scope& scope) {
    if (scope.log != nullptr) {
        return packed_attention(q, k, v, heads, scope);
    }
    check_scope(scope, q.rows());
    check_groups(heads, scope.group);
    Matrix z = unfilled(q.rows(), scope.group * v.columns());
    std::vector<HeadJob> jobs;
    for (Size s = 0; s < scope.queries.size(); ++s) {
        for (Size h = 0; h < heads; ++h) {
            HeadJob job{scope.queries[s], scope.keys[s], h, heads};
            job.done = attend_in_tiles(job.own(q.value()), job.shared(k, scope),
                                       job.shared(v, scope), tiling_for(job, scope, side, nullptr));
            paste(z, job.done.z, job.queries.first, h * columns(job.done.z));
            jobs.push_back(std::move(job));
        }
    }
    return taped(std::move(z), tiles_backward, q, k, v, scope, side, std::move(jobs));
}

Tensor tiled_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                       const Scope& scope) {
    return attention_with_tiles_of(tile_side, q, k, v, heads, scope);
}

Tensor exact_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                       const Scope& scope) {
    if (is_worth_sharing(heads, scope)) {  // chapter 39
        return shared_attention(q, k, v, heads, scope);
    }
    for (Size s = 0; s < scope.queries.size() && s < scope.keys.size(); ++s) {
        if (scope.queries[s].count * scope.keys[s].count > most_whole_scores) {
            return tiled_attention(q, k, v, heads, scope);
        }
    }
    return packed_attention(q, k, v, heads, scope);
}

}  // namespace clearhead
