/// @file
/// Rounding a block of weights to whole numbers of a few bits.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

constexpr Size block_size = 32;  ///< Weights that share a scale.

using WeightBlock = std::array<float, block_size>;  ///< The weights from 32 inputs to one output.

/// Weight i is about scale · (q[i] − zero).
struct RoundedBlock {
    float scale = 0;  ///< The step from one level to the next. BF16 holds it exactly.
    float zero = 0;   ///< The level that stands for 0. One byte holds it exactly.
    std::array<std::int32_t, block_size> q = {};  ///< From 0 to 2^bits − 1.
};

/// The nearest number that BF16 can hold.
inline float nearest_bf16(float x) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x8000U) & 0xFFFF0000U);
}

/// With levels that are spread evenly from `lowest` to `highest`, between which 0 must lie. A
/// weight outside them gets the nearest level.
RoundedBlock round_between(const WeightBlock& w, float lowest, float highest, Size bits);

/// With the range, among a few, that gives the smallest squared error. `bits` is from 2 to 8.
RoundedBlock round_block(const WeightBlock& w, Size bits);

}  // namespace clearhead
