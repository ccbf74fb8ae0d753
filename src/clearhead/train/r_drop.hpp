/// @file
/// R-Drop (Liang and others, 2021): two draws of dropout are to make the same prediction.
#pragma once

#include "clearhead/train/gradients.hpp"

namespace clearhead {

/// batch_gradients(), with each sentence run twice. The loss is the mean of the two passes' own,
/// plus `weight` times their disagreement(). A token still counts once.
BatchResult r_drop_gradients(const Model& model, const Examples& examples, const Batch& batch,
                             BatchSettings settings, Real weight);

}  // namespace clearhead
