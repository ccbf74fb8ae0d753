#include "clearhead/ops/rms_norm.hpp"

#include <cmath>
#include <utility>

namespace clearhead {
namespace {

Real inverse_rms(const ConstRow& x, Real epsilon) {
    return 1 / std::sqrt(row_dot(x, x) / static_cast<Real>(x.size()) + epsilon);
}

}  // namespace

Tensor rms_norm(const Tensor& x, const Tensor& gain, Real epsilon) {
    require_shape(gain.value(), 1, x.columns(), "the gain of an RMSNorm");
    Matrix y = repeat_row(gain.value(), x.rows());
    for (Size i = 0; i < rows(y); ++i) {
        const ConstRow token = row(x.value(), i);
        xt::noalias(row(y, i)) *= inverse_rms(token, epsilon) * token;
    }
    return taped(std::move(y), rms_norm_backward, x, gain, epsilon);
}

void rms_norm_backward(Tape& tape, Matrix& dy, const Tensor& x, const Tensor& gain, Real epsilon) {
    const Size n = x.columns();
    Row d_gain = row(tape.gradient(gain), 0);
    const ConstRow gamma = row(gain.value(), 0);
    Matrix scratch = unfilled(1, n);
    Row x_hat = row(scratch, 0);
    for (Size i = 0; i < x.rows(); ++i) {
        const ConstRow token = row(x.value(), i);
        const Real one_over_r = inverse_rms(token, epsilon);
        xt::noalias(x_hat) = one_over_r * token;
        Row d = row(dy, i);
        xt::noalias(d_gain) += d * x_hat;
        xt::noalias(d) *= gamma;  // dx̂
        const Real stretch = row_dot(d, x_hat) / static_cast<Real>(n);
        for (Size j = 0; j < n; ++j) {
            d(j) = one_over_r * (d(j) - x_hat(j) * stretch);  // dx
        }
    }
    tape.add_gradient(x, std::move(dy));
}

}  // namespace clearhead
