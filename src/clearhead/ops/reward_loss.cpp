#include "clearhead/ops/reward_loss.hpp"

#include <cmath>

namespace clearhead {

std::vector<Real> group_advantages(const std::vector<Real>& rewards) {
    const auto n = static_cast<double>(rewards.size());
    double sum = 0;
    for (const Real r : rewards) {
        sum += r;
    }
    const double mean = sum / n;
    double squares = 0;
    for (const Real r : rewards) {
        squares += (r - mean) * (r - mean);
    }
    const double deviation = std::sqrt(squares / n);
    std::vector<Real> advantages = rewards;
    for (Real& a : advantages) {
        a = deviation == 0 ? 0 : static_cast<Real>((a - mean) / deviation);
    }
    return advantages;
}

Tensor reward_loss(const Tensor& log_p, const std::vector<Real>& advantages, Real divisor) {
    require_shape(log_p.value(), advantages.size(), 1, "the answers' log-probabilities");
    Matrix slope = unfilled(advantages.size(), 1);
    for (Size i = 0; i < advantages.size(); ++i) {
        slope(i, 0) = -advantages[i] / divisor;
    }
    return taped(filled(1, 1, row_dot(slope, log_p.value())), reward_loss_backward, log_p, slope);
}

void reward_loss_backward(Tape& tape, const Matrix& dy, const Tensor& log_p, const Matrix& slope) {
    tape.add_gradient(log_p, dy(0, 0) * slope);
}

}  // namespace clearhead
