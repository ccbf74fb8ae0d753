#include "clearhead/ops/preference_loss.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

Matrix preference_margins(const Matrix& log_p, const Matrix& reference, Real beta) {
    require_shape(log_p, rows(log_p) / 2 * 2, 1, "the pairs' log-probabilities");
    require_shape(reference, rows(log_p), 1, "the reference");
    const Matrix r = beta * (log_p - reference);  // each answer's reward
    Matrix margins = unfilled(rows(r) / 2, 1);
    for (Size i = 0; i < rows(margins); ++i) {
        margins(i, 0) = r(2 * i, 0) - r(2 * i + 1, 0);
    }
    return margins;
}

Tensor preference_loss(const Tensor& log_p, const Matrix& reference, Real beta, Real divisor) {
    Matrix margins = preference_margins(log_p.value(), reference, beta);
    Real loss = 0;
    for (const Real m : margins.storage()) {
        // −log σ(m) = log(1 + exp(−m)), written so that exp cannot overflow.
        loss += std::max<Real>(-m, 0) + std::log1p(std::exp(-std::abs(m)));
    }
    return taped(filled(1, 1, loss / divisor), preference_loss_backward, log_p, std::move(margins),
                 beta / divisor);
}

void preference_loss_backward(Tape& tape, const Matrix& dy, const Tensor& log_p,
                              const Matrix& margins, Real scale) {
    Matrix& d_log_p = tape.gradient(log_p);
    for (Size i = 0; i < rows(margins); ++i) {
        const Real push = dy(0, 0) * scale / (1 + std::exp(margins(i, 0)));  // with σ(−m)
        d_log_p(2 * i, 0) -= push;
        d_log_p(2 * i + 1, 0) += push;
    }
}

}  // namespace clearhead
