/// @file
/// Sending each token to a few of a layer's experts, and mixing what they make of it.
#pragma once

#include <vector>

#include "clearhead/tensor/packing.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// For each expert, the rows of the tokens that go to it, each as a range of one.
using Routes = std::vector<Packing>;

/// Each token goes to the `active` experts with its highest scores. Of equal ones, the first wins.
Routes top_routes(const Matrix& scores, Size active);

/// [tokens, experts]: the softmax of each token's chosen scores, and 0 for the other experts.
Tensor route_gates(const Tensor& scores, const Routes& routes);

/// The softmax's own rule. An expert with a gate of 0 gets no gradient.
void route_gates_backward(Tape& tape, Matrix& dy, const Tensor& scores, const Matrix& gates);

/// For each token, the sum of its experts' outputs, each times its gate. `outputs[e]` has a row for
/// each token of `routes[e]`.
Tensor mix_experts(const std::vector<Tensor>& outputs, const Tensor& gates, const Routes& routes);

/// An output gets dy times its gate, and a gate gets the dot product of dy and its output.
void mix_experts_backward(Tape& tape, const Matrix& dy, const std::vector<Tensor>& outputs,
                          const Tensor& gates, const Routes& routes);

/// The 1x1 loss `weight` · E · Σ fₑ Pₑ, for E experts. fₑ is the share of the routes that lead to
/// expert e, and Pₑ is its mean probability under a softmax of all the scores.
Tensor balance_loss(const Tensor& scores, const Routes& routes, Real weight);

}  // namespace clearhead
