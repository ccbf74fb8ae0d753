#include "clearhead/ops/performer.hpp"

#include "clearhead/ops/random_features.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// The weights that linear attention never forms are its result when V is the identity matrix.
Matrix implied_weights(const Matrix& log_q, const Matrix& log_k, const Mask& mask) {
    Matrix identity = zeros(rows(log_k), rows(log_k));
    for (Size j = 0; j < rows(identity); ++j) {
        identity(j, j) = 1;
    }
    return attend_linearly(log_q, log_k, identity, mask).z;
}

}  // namespace

Tensor performer_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                           const Scope& scope, const Tensor& directions) {
    check_scope(scope, q.rows());
    require(heads > 0, "attention needs at least one head");
    require(!scope.bias, "a Performer never forms the scores, so it cannot add a bias to them");
    Matrix z = unfilled(q.rows(), v.columns());
    std::vector<std::vector<AttentionChunk>> chunks;
    for (Size s = 0; s < scope.queries.size(); ++s) {
        if (scope.log != nullptr) {
            scope.log->emplace_back();
        }
        for (Size h = 0; h < heads; ++h) {
            const auto own = [&](const Tensor& x, const Packing& sentences) {
                return head_columns(x.value(), h, heads).take_rows(sentences[s]);
            };
            const Matrix log_q = log_features(own(q, scope.queries), directions.value());
            const Matrix log_k = log_features(own(k, scope.keys), directions.value());
            LinearAttention head = attend_linearly(log_q, log_k, own(v, scope.keys), scope.mask);
            paste(z, head.z, scope.queries[s].first, h * columns(head.z));
            chunks.push_back(std::move(head.chunks));
            if (scope.log != nullptr) {
                scope.log->back().push_back(implied_weights(log_q, log_k, scope.mask));
            }
        }
    }
    return taped(std::move(z), performer_attention_backward, q, k, v, heads, scope, directions,
                 std::move(chunks));
}

void performer_attention_backward(Tape& tape, const Matrix& dz, const Tensor& q, const Tensor& k,
                                  const Tensor& v, Size heads, const Scope& scope,
                                  const Tensor& directions,
                                  const std::vector<std::vector<AttentionChunk>>& chunks) {
    const Matrix& omega = directions.value();
    for (Size s = 0; s < scope.queries.size(); ++s) {
        const Range queries = scope.queries[s];
        const Range keys = scope.keys[s];
        Matrix dq = unfilled(queries.count, q.columns());
        Matrix dk = unfilled(keys.count, k.columns());
        Matrix dv = unfilled(keys.count, v.columns());
        for (Size h = 0; h < heads; ++h) {
            const auto own = [&](const Matrix& x, Range sentence) {
                return head_columns(x, h, heads).take_rows(sentence);
            };
            const AttentionGradients head = attend_linearly_backward(
                own(dz, queries), own(v.value(), keys), rows(omega), chunks[s * heads + h]);
            const Size column = h * columns(omega);
            paste(dq, log_features_backward(head.dq, own(q.value(), queries), omega), 0, column);
            paste(dk, log_features_backward(head.dk, own(k.value(), keys), omega), 0, column);
            paste(dv, head.dv, 0, h * columns(head.dv));
        }
        add_rows(tape.gradient(q), dq, queries.first);
        add_rows(tape.gradient(k), dk, keys.first);
        add_rows(tape.gradient(v), dv, keys.first);
    }
}

}  // namespace clearhead
