#include "clearhead/ops/disagreement.hpp"

#include <utility>

#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// Writes the softmax of a row of logits into another row.
void softmax_into(Row probabilities, const ConstRow& logits) {
    xt::noalias(probabilities) = logits;
    softmax(probabilities);
}

}  // namespace

Tensor disagreement(const Tensor& logits, Real divisor) {
    require(logits.rows() % 2 == 0, "{} rows of logits do not make pairs", logits.rows());
    require(divisor > 0, "a loss cannot be divided by {}", divisor);
    const Size pairs = logits.rows() / 2;
    const Real half = 1 / (2 * divisor);
    Matrix slope = unfilled(logits.rows(), logits.columns());
    Matrix scratch = unfilled(3, logits.columns());
    Row p = row(scratch, 0);
    Row q = row(scratch, 1);
    Row gap = row(scratch, 2);
    double loss = 0;
    for (Size i = 0; i < pairs; ++i) {
        const ConstRow s1 = row(logits.value(), i);
        const ConstRow s2 = row(logits.value(), pairs + i);
        softmax_into(p, s1);
        softmax_into(q, s2);
        xt::noalias(gap) = s1 - s2;  // log p − log q, but for a constant that cancels
        loss += half * (row_dot(p, gap) - row_dot(q, gap));
        for (const Size pass : {0, 1}) {
            const Real factor = pass == 0 ? half : -half;
            Row ds = row(slope, pass * pairs + i);
            xt::noalias(ds) = gap;
            softmax_backward(row(std::as_const(scratch), pass), ds);  // the route through p or q,
            xt::noalias(ds) += p - q;                                 // and that through the gap
            ds *= factor;
        }
    }
    return taped(filled(1, 1, static_cast<Real>(loss)), cross_entropy_backward, logits,
                 std::move(slope));
}

}  // namespace clearhead
