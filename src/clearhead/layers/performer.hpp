/// @file
/// The Performer as a mechanism for MultiHeadAttention.
#pragma once

#include "clearhead/layers/mechanism.hpp"

namespace clearhead {

/// performer_attention() for heads of width `d_k`. Its `features` orthogonal directions follow from
/// the seed, and are not learned.
AttentionMechanism performer(Size features, Size d_k, std::uint64_t seed = 1);

}  // namespace clearhead
