/// @file
/// The product with weights that are stored in 16, 8 or 4 bits, and how they lie in memory.
///
/// A *panel* has the weights of 16 neighbouring outputs. It is a run of *tiles*, one for every 32
/// inputs. The layout is the same on every processor, so files can hold it as it is.
#pragma once

#include <array>
#include <cstdint>

#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

constexpr Size panel_width = 16;  ///< Outputs.
constexpr Size tile_depth = 32;   ///< Inputs.

/// One entry for each of a panel's outputs.
template <typename Entry>
using Across = std::array<Entry, panel_width>;

/// A word has 32 bits, and holds weights of one output: those of even inputs in its lower half and
/// those of odd inputs in its upper half, the earliest lowest.
template <Size Bits>
using TileWords = std::array<Across<std::uint32_t>, Bits>;

/// Weights that are rounded to whole numbers q. Each stands for scale · (q − zero).
template <Size Bits>
struct PackedTile {
    Across<std::uint16_t> scales;  ///< In BF16.
    Across<std::uint8_t> zeros;    ///< In 256ths of 2^Bits.
    TileWords<Bits> words;         ///< The q.
};

/// Weights in BF16, which is the upper half of a float.
template <>
struct PackedTile<16> {
    TileWords<16> words;  ///< Their bits.
};

/// The bytes in a tile of 16, 8 or 4 bits.
constexpr Size tile_bytes(Size bits) {
    return bits == 16  ? sizeof(PackedTile<16>)
           : bits == 8 ? sizeof(PackedTile<8>)
                       : sizeof(PackedTile<4>);
}

/// A matrix in that layout. Past its last input and output, the tiles hold zeros.
struct PackedFactor {
    const std::uint8_t* tiles;  ///< Panel after panel.
    Size bits;                  ///< 16, 8 or 4.
    Size inputs;                ///< Its rows.
    Size outputs;               ///< Its columns.
};

/// y += x w, for x [tokens, inputs] and y [tokens, outputs]. With rounded weights, each 32 numbers
/// of x are first rounded to whole numbers of 16 bits. It uses the threads that UsingProducts
/// allows.
void packed_gemm(Size tokens, const Real* x, PackedFactor w, Real* y);

/// Writes one panel's numbers into 16 columns of `inputs` rows, which are `stride` apart.
void unpack_panel(PackedFactor w, Size panel, Real* out, Size stride);

/// The vector instructions that this build uses, such as "AVX2".
const char* vector_instructions();

}  // namespace clearhead::detail
