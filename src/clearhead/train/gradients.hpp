/// @file
/// The loss and the gradients of one batch, on all cores.
#pragma once

#include <optional>
#include <vector>

#include "clearhead/platform/products.hpp"
#include "clearhead/train/adam.hpp"
#include "clearhead/train/objective.hpp"
#include "clearhead/train/team.hpp"

namespace clearhead {

/// How a batch is run. Threads, micro-batches and the team change the result only by rounding.
struct BatchSettings {
    Smoothing smoothing = {};     ///< The targets' smoothing.
    Real dropout = 0;             ///< The share of activations to drop.
    std::uint64_t key = 0;        ///< Decides the dropout. Training makes a new one for each step.
    Size threads = 1;             ///< 0 for all cores.
    Size micro_batch_tokens = 0;  ///< About how many target tokens to run at once; 0 for all.
    const Team* team = &alone;    ///< The processes that share the batch.
    LossFunction loss = cross_entropy;                      ///< The loss of each token.
    ProductPrecision precision = ProductPrecision::single;  ///< Of the products' factors.
    TokenWeights weights = equal_weights;                   ///< How much each token counts.
    Objective objective = token_loss;                       ///< What is to be made small.
    std::optional<Parameters> learning = {};  ///< The weights that get gradients, if not all do.
};

/// What one batch says about the weights.
struct BatchResult {
    double loss = 0;      ///< Per target token.
    Size tokens = 0;      ///< Target tokens, without padding and those of weight 0.
    Gradients gradients;  ///< Of that loss.
};

/// Cuts a batch into `count` runs of sentences with about equal numbers of tokens.
/// Some are empty if there are too few sentences.
std::vector<Batch> split_batch(const Examples& examples, const Batch& batch, Size count);

/// Runs the batch forward and backward.
BatchResult batch_gradients(const Model& model, const Examples& examples, const Batch& batch,
                            const BatchSettings& settings = {});

/// The cross-entropy per target token over all the examples, with no dropout and no smoothing.
double validation_loss(const Model& model, const Examples& examples, Size threads = 1);

}  // namespace clearhead
