/// @file
/// What training makes small.
#pragma once

#include <functional>
#include <vector>

#include "clearhead/models/model.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead {

/// Anything that is called as cross_entropy() is: it sums over rows, and divides by `divisor`.
using LossFunction = std::function<Tensor(const Tensor& logits, const Ids& targets,
                                          const Smoothing& smoothing, Real divisor)>;

/// How much a target token counts in the loss, given its example's index and its place there.
using TokenWeights = std::function<Real(Size example, Size token)>;

/// The usual weights.
inline Real equal_weights(Size /*example*/, Size /*token*/) {
    return 1;
}

/// The sentences of a batch that one thread runs at once.
struct Share {
    Batch indices = {};                 ///< Which of the examples they are.
    Sentences source = {};              ///< Their sources, packed.
    Sentences target = {};              ///< Their targets, packed.
    std::vector<Real> weights = {};     ///< One for each target token.
    Noise noise = {};                   ///< Their dropout.
    Real divisor = 1;                   ///< How many tokens count in the whole batch.
    Smoothing smoothing = {};           ///< The targets' smoothing.
    LossFunction loss = cross_entropy;  ///< The loss of each token.
};

/// From a model and a share of a batch to a 1x1 loss on the tape. If it adds up over the sentences
/// and divides by the share's divisor, it does not matter how the batch was shared out.
using Objective = std::function<Tensor(const Model& model, const Share& share)>;

/// The sum of each target token's weight times its loss, over the divisor.
Tensor weighted_loss(const Tensor& logits, const Share& share);

/// The usual objective: the weighted_loss() of the model's logits.
Tensor token_loss(const Model& model, const Share& share);

/// The objective, plus `weight` times the balance_loss() of any layers with experts. Each share has
/// that loss for itself, in proportion to its tokens.
Objective with_balance(const Objective& objective, Real weight);

}  // namespace clearhead
