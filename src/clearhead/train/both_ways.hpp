/// @file
/// Learning a pair of languages in both directions (Ding and others, 2021).
#pragma once

#include "clearhead/text/batches.hpp"

namespace clearhead {

/// The batch's examples. For each, a coin decides whether its source and target change places.
Examples turned_by_lot(const Examples& examples, const Batch& batch, Random& random);

}  // namespace clearhead
