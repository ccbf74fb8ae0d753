/// @file
/// The loss and the gradients of one batch, on all cores.
#pragma once

#include <functional>
#include <vector>

#include "clearhead/models/model.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/smoothing.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/train/adam.hpp"
#include "clearhead/train/team.hpp"

namespace clearhead {

/// Anything that is called as cross_entropy() is: it sums over rows, and divides by `divisor`.
using LossFunction = std::function<Tensor(const Tensor& logits, const Ids& targets,
                                          const Smoothing& smoothing, Real divisor)>;

/// How a batch is run. Threads, micro-batches and the team change the result only by rounding.
struct BatchSettings {
    Smoothing smoothing = {};     ///< The targets' smoothing.
    Real dropout = 0;             ///< The share of activations to drop.
    std::uint64_t key = 0;        ///< Decides the dropout. Training makes a new one for each step.
    Size threads = 1;             ///< 0 for all cores.
    Size micro_batch_tokens = 0;  ///< About how many target tokens to run at once; 0 for all.
    const Team* team = &alone;    ///< The processes that share the batch.
    LossFunction loss = cross_entropy;                      ///< What is to be made small.
    ProductPrecision precision = ProductPrecision::single;  ///< Of the products' factors.
};

/// What one batch says about the weights.
struct BatchResult {
    double loss = 0;      ///< Per target token.
    Size tokens = 0;      ///< Target tokens, with end tokens and without padding.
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
