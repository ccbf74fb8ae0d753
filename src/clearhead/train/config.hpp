/// @file
/// The settings of a training run.
#pragma once

#include "clearhead/ops/smoothing.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/train/adam.hpp"
#include "clearhead/train/schedule.hpp"

namespace clearhead {

/// The optimisers that a recipe can name.
enum class OptimiserKind { adam, muon };

/// Everything about training that is not the model's shape or the data.
struct TrainingConfig {
    Size epochs = 10;    ///< Passes over the data, unless `steps` is set.
    Size steps = 0;      ///< Optimiser steps; 0 to go by epochs.
    double minutes = 0;  ///< Stop after this long, leaving the schedule as it is; 0 for never.

    Size batch_tokens = 2000;       ///< Target tokens for each optimiser step.
    Size micro_batch_tokens = 320;  ///< About how many a thread runs at once; 0 for its share.

    double learning_rate = 1e-3;     ///< The schedule's peak.
    Size warmup = 400;               ///< Steps until the peak.
    Decay schedule = Decay::linear;  ///< What follows it.
    AdamSettings adam = {};          ///< The optimiser.
    double clip = 1;                 ///< The longest gradient; 0 for no limit.

    double dropout = 0.1;                   ///< On the embeddings and each sub-layer's output.
    double smoothing = 0.1;                 ///< Label smoothing's ε.
    Spread smoothing_spread = Spread::all;  ///< Where ε goes.

    Size average = 1;          ///< The final weights are the mean of this many snapshots,
    Size average_every = 100;  ///< this many steps apart, the last at the final step.

    Size seed = 1;            ///< Decides the starting weights, the batches and the dropout.
    Size threads = 0;         ///< 0 for all cores.
    Size validate_every = 0;  ///< Steps between validations; 0 for once an epoch.
    Size save_every = 200;    ///< Steps between checkpoints; 0 for only at the end.

    OptimiserKind optimiser = OptimiserKind::adam;  ///< What moves the layers' matrices.
    Size muon_rounds = 5;                           ///< Of orthogonalised(), if that is Muon.
    double both_ways = 0;  ///< In this first share of the steps, half the pairs are turned round.
    double r_drop = 0;  ///< After those, the weight of two passes' disagreement(); 0 for one pass.
    ProductPrecision precision = ProductPrecision::single;  ///< In the steps, not in validation.
    double balance = 0.01;  ///< The weight of the balance_loss(), in a model with experts.
};

}  // namespace clearhead
