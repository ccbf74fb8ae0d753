/// @file
/// The policy gradient, with the advantages of GRPO (Shao and others, 2024).
#pragma once

#include <vector>

#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// For the rewards of several answers to one problem: how many standard deviations each lies above
/// their mean. If they are all equal, zeros.
std::vector<Real> group_advantages(const std::vector<Real>& rewards);

/// −Σ advantage · log p, over `divisor`. `log_p` is [answers, 1]. The value says little, but its
/// gradient makes an answer likelier in proportion to its advantage.
Tensor reward_loss(const Tensor& log_p, const std::vector<Real>& advantages, Real divisor);

/// Each answer's log-probability gets its entry of `slope` times dy.
void reward_loss_backward(Tape& tape, const Matrix& dy, const Tensor& log_p, const Matrix& slope);

}  // namespace clearhead
