/// @file
/// The chapter's worked examples, which need no training.
#pragma once

#include "clearhead/decode/sampling.hpp"

namespace clearhead::ch24 {

/// Prints who influences whom, some masking, and some draws. The last draw uses `own` settings.
void show_by_hand(const SamplingSettings& own, Size seed);

}  // namespace clearhead::ch24
