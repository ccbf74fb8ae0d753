#include "clearhead/ops/packed_attention.hpp"

#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

Block part(const Tensor& x, Range sentence) {
    return Block(x.value()).take_rows(sentence);
}

}  // namespace

void check_scope(const Scope& scope, Size query_rows) {
    require(scope.queries.size() == scope.keys.size(), "{} sentences cannot attend to {}",
            scope.queries.size(), scope.keys.size());
    Size covered = 0;
    for (const Range sentence : scope.queries) {
        require(sentence.first == covered, "a sentence starts at row {}, but the last ended at {}",
                sentence.first, covered);
        covered += sentence.count;
    }
    require(covered == query_rows, "the sentences cover {} of {} rows", covered, query_rows);
}

std::vector<Size> query_positions(const Scope& scope) {
    std::vector<Size> positions;
    for (Size s = 0; s < scope.queries.size(); ++s) {
        const Size count = scope.queries[s].count;
        const Size keys = scope.keys.at(s).count;
        require(count <= keys, "{} queries cannot stand among {} keys", count, keys);
        for (Size i = 0; i < count; ++i) {
            positions.push_back(keys - count + i);
        }
    }
    return positions;
}

Scope one_sentence(Size queries, Size keys, const Mask& mask) {
    return {.queries = {{0, queries}}, .keys = {{0, keys}}, .mask = mask};
}

Tensor packed_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope) {
    check_scope(scope, q.rows());
    Matrix z = unfilled(q.rows(), scope.group * v.columns());
    AttentionLog weights;
    for (Size s = 0; s < scope.queries.size(); ++s) {
        const Range queries = scope.queries[s];
        const Range keys = scope.keys[s];
        const Block own_q = part(q, queries);
        const Block own_k = part(k, keys);
        const Block own_v = part(v, keys);
        Heads sentence = scope.bias || scope.group != 1
                             ? attend_groups(own_q, own_k, own_v, heads, scope)
                             : attend_heads(own_q, own_k, own_v, heads, scope.mask);
        paste(z, sentence.z, queries.first, 0);
        weights.push_back(std::move(sentence.weights));
    }
    if (scope.log != nullptr) {
        scope.log->insert(scope.log->end(), weights.begin(), weights.end());
    }
    return taped(std::move(z), packed_attention_backward, q, k, v, scope, std::move(weights));
}

void packed_attention_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k,
                               const Tensor& v, const Scope& scope, const AttentionLog& weights) {
    for (Size s = 0; s < scope.queries.size(); ++s) {
        const Range queries = scope.queries[s];
        const Range keys = scope.keys[s];
        const Block own_dz = Block(dz).take_rows(queries);
        const Block own_q = part(q, queries);
        const Block own_k = part(k, keys);
        const Block own_v = part(v, keys);
        const auto [dq, dk, dv] =
            scope.group != 1
                ? attend_groups_backward(own_dz, own_q, own_k, own_v, weights[s], scope.group)
                : attend_heads_backward(own_dz, own_q, own_k, own_v, weights[s]);
        add_rows(tape.gradient(q), dq, queries.first);
        add_rows(tape.gradient(k), dk, keys.first);
        add_rows(tape.gradient(v), dv, keys.first);
        if (scope.bias && tape.wants(*scope.bias)) {
            bias_backward(tape, own_dz, own_v, weights[s], scope);
        }
    }
}

}  // namespace clearhead
