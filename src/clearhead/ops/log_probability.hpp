/// @file
/// How likely a model finds a whole answer.
#pragma once

#include "clearhead/tensor/packing.hpp"
#include "clearhead/tensor/tape.hpp"

namespace clearhead {

/// [answers, 1]: for each answer, the sum of its tokens' log-probabilities. There is a row of
/// logits for each of those tokens.
Tensor log_probabilities(const Tensor& logits, const Sentences& answers);

/// A token's logits get (t − p) times its answer's dy, where t is 1 for that token and otherwise 0.
void log_probabilities_backward(Tape& tape, const Matrix& dy, const Tensor& logits,
                                const Sentences& answers, Matrix& p);

}  // namespace clearhead
