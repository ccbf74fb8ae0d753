#include "clearhead/ops/biased_attention.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// The table's column for a key at position `key`, seen from position `query`.
Size offset_column(const Matrix& table, Size query, Size key) {
    const Size reach = columns(table) / 2;
    return key < query ? reach - std::min(query - key, reach)
                       : reach + std::min(key - query, reach);
}

/// A mask that first adds one head's biases to the scores, so that `attend` needs no change.
class BiasedMask : public Mask {
  public:
    BiasedMask(const Scope& scope, Size head)
        : Mask(scope.mask), biases_(*scope.biases), head_(head) {}

    Matrix hide(Matrix scores) const override {
        for (const auto& [scheme, table] : biases_.tables) {
            xt::noalias(scores) += offset_bias(table.value(), head_, rows(scores), columns(scores));
        }
        return Mask::hide(std::move(scores));
    }

  private:
    const ScoreBiases& biases_;
    Size head_;
};

Scope with_only(const Tensor& table, Scope scope) {
    if (scope.biases) {
        scope.biases->added = true;  // the caller has chosen this table in their place
    }
    scope.biases = std::make_shared<ScoreBiases>(ScoreBiases{{{"", table}}});
    return scope;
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

Attention attend_as_head(Block q, Block k, Block v, Size head, const Scope& scope) {
    if (!scope.biases) {
        return attend(q, k, v, scope.mask);
    }
    scope.biases->added = true;
    return attend(q, k, v, BiasedMask(scope, head));
}

void biases_backward(Tape& tape, Block dz, Block v, const HeadWeights& weights,
                     const Scope& scope) {
    const Size heads = weights.size();
    for (const auto& [scheme, table] : scope.biases->tables) {
        for (Size h = 0; h < heads && tape.wants(table); ++h) {
            const Matrix ds = scores_gradient(head_columns(dz, h, heads),
                                              shared_columns(v, h, heads, scope.group), weights[h]);
            add_by_offset(tape.gradient(table), h, ds, columns(ds) - rows(ds), 0);
        }
    }
}

Tensor biased_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope, const Tensor& table) {
    return packed_attention(q, k, v, heads, with_only(table, scope));
}

void biased_attention_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k,
                               const Tensor& v, const Scope& scope, const Tensor& table,
                               const AttentionLog& weights) {
    packed_attention_backward(tape, dz, q, k, v, with_only(table, scope), weights);
}

}  // namespace clearhead
