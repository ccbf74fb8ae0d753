/// @file
/// Label smoothing: the distribution that the model is asked to predict.
#pragma once

#include "clearhead/tensor/matrix.hpp"

namespace clearhead {

/// Where the probability ε that is taken from the right class goes.
enum class Spread {
    all,     ///< ε / V to every class, the right one included, as PyTorch does
    others,  ///< evenly to the wrong classes, but none to padding, as The Annotated Transformer
             ///< does
};

/// How a class id becomes a target distribution. The default puts everything on the right class.
struct Smoothing {
    Real epsilon = 0;             ///< How much probability is spread out.
    Spread spread = Spread::all;  ///< Where it goes.
    bool padding = false;         ///< Whether one class is padding, whose rows are ignored.
    TokenId pad = pad_id;         ///< Which class that is. Spread::others needs it to be 0.
};

/// A target distribution holds only three different numbers, so it is never stored in full.
struct TargetShares {
    Real right;  ///< For the right class.
    Real wrong;  ///< For each wrong class except class 0.
    Real first;  ///< For class 0, unless it is the right one.
};

/// The three numbers, for a vocabulary of `classes`.
TargetShares target_shares(const Smoothing& smoothing, Size classes);

/// Whether a row with this target counts towards the loss.
bool counts(TokenId target, const Smoothing& smoothing);

/// Subtracts the target distribution from a row of numbers, one for each class.
void subtract_target(Row numbers, TokenId target, const TargetShares& shares);

/// The target distributions written out, [targets, classes]. An ignored row is all 0.
Matrix smoothed_targets(const Ids& targets, Size classes, const Smoothing& smoothing);

}  // namespace clearhead
