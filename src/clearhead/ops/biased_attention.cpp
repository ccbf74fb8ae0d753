#include "clearhead/ops/biased_attention.hpp"

#include <algorithm>
#include <utility>

#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// The table's column for a key at position `key`, seen from position `query`.
Size offset_column(const Matrix& table, Size query, Size key) {
    const Size reach = columns(table) / 2;
    return key < query ? reach - std::min(query - key, reach)
                       : reach + std::min(key - query, reach);
}

}  // namespace

Matrix bias_between(const Matrix& table, Size head, Range queries, Range keys) {
    require(head < rows(table) && columns(table) % 2 == 1,
            "a {} table has no bias for head {}; it must be [heads, 2 * reach + 1]",
            shape_text(table), head);
    Matrix bias = unfilled(queries.count, keys.count);
    for (Size i = 0; i < queries.count; ++i) {
        for (Size j = 0; j < keys.count; ++j) {
            bias(i, j) = table(head, offset_column(table, queries.first + i, keys.first + j));
        }
    }
    return bias;
}

Matrix offset_bias(const Matrix& table, Size head, Size queries, Size keys) {
    require(queries <= keys, "{} queries cannot stand among {} keys", queries, keys);
    return bias_between(table, head, {keys - queries, queries}, {0, keys});
}

void add_by_offset(Matrix& d_table, Size head, const Matrix& ds, Size first_query, Size first_key) {
    for (Size i = 0; i < rows(ds); ++i) {
        for (Size j = 0; j < columns(ds); ++j) {
            d_table(head, offset_column(d_table, first_query + i, first_key + j)) += ds(i, j);
        }
    }
}

Attention attend_with_bias(Block q, Block k, Block v, const Matrix& bias, const Mask& mask) {
    Matrix scores = attention_scores(q, k);  // [queries, keys]
    xt::noalias(scores) += bias;
    Matrix weights = softmax_rows(mask.hide(std::move(scores)));
    Matrix z = product(weights, v);  // [queries, d_v]
    return {std::move(weights), std::move(z)};
}

void bias_backward(Tape& tape, Block dz, Block v, const HeadWeights& weights, const Scope& scope) {
    const Size heads = weights.size();
    for (Size h = 0; h < heads; ++h) {
        const Matrix ds = scores_gradient(head_columns(dz, h, heads),
                                          shared_columns(v, h, heads, scope.group), weights[h]);
        add_by_offset(tape.gradient(*scope.bias), h, ds, columns(ds) - rows(ds), 0);
    }
}

}  // namespace clearhead
