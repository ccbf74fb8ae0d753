#include "clearhead/ops/disagreement.hpp"

#include <utility>

#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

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
        xt::noalias(p) = row(logits.value(), i);
        xt::noalias(q) = row(logits.value(), pairs + i);
        xt::noalias(gap) = p - q;  // log p − log q, but for a constant that cancels
        softmax(p);
        softmax(q);
        loss += half * (row_dot(p, gap) - row_dot(q, gap));
        for (const Size pass : {0, 1}) {
            const Real share = pass == 0 ? half : -half;
            Row d = row(slope, pass * pairs + i);
            xt::noalias(d) = gap;
            softmax_backward(row(std::as_const(scratch), pass), d);  // the path through p or q,
            xt::noalias(d) += p - q;                                 // and that through the gap
            d *= share;
        }
    }
    return taped(filled(1, 1, static_cast<Real>(loss)), cross_entropy_backward, logits,
                 std::move(slope));
}

}  // namespace clearhead
