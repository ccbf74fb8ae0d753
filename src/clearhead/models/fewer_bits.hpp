/// @file
/// Which of a model's weights are stored in fewer bits.
#pragma once

#include "clearhead/layers/parameters.hpp"

namespace clearhead {

/// The bits that this weight gets in a model of 16, 8 or 4 bits; 32 if it is left as it is. Only
/// the large matrices and the tokens' tables are packed, and whatever makes the logits keeps 8
/// bits.
Size bits_for(const Parameter& weight, Size bits);

/// Rounds the weights in place, one at a time. One that has fewer bits already is an error.
void round_weights(const Parameters& parameters, Size bits);

/// The memory that the weights take.
Size weight_bytes(const Parameters& parameters);

}  // namespace clearhead
