// A block of b is rearranged so that it can be read in order. Each tile of the result then stays in
// registers while the whole depth of that block is added to it. Depth is counted in words.
#ifdef __AVX512BW__
#include "clearhead/platform/full/avx512.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "clearhead/platform/full/vectors.hpp"

namespace clearhead::detail {
namespace {

constexpr Size tile_rows = 6;  // 6 × 4 sums, 4 vectors of b and 1 of a fill 29 of 32 registers
constexpr Size tile_vectors = 4;
constexpr Size tile_columns = tile_vectors * lanes;
constexpr Size strip_rows = 48;    // of a: whole tiles, and whole vectors
constexpr Size block_words = 256;  // a block of b takes 256 kB, and stays in the second cache
constexpr Size block_columns = 256;

/// Where vector `v` of word `p` goes in a block: the words of one tile's columns lie together.
Size place(Size p, Size v, Size words) {
    return (v / tile_vectors * words + p) * tile_vectors + v % tile_vectors;
}

/// Rearranges b, [depth, width].
template <typename Format>
void pack(Factor b, Size depth, Size width, Vector* block) {
    const Size words = pieces(depth, Format::per_word);
    if (!b.transposed) {
        for (Size p = 0; p < words; ++p) {
            const Size done = p * Format::per_word;
            const Size soon = std::min(done + 12, depth - 1);  // rows may lie far apart in memory
            for (Size j = 0; j < width; j += lanes) {
                __builtin_prefetch(from(b, soon, j).first, 0, 2);
                block[place(p, j / lanes, words)] =
                    Format::across(from(b, done, j).first, b.stride, depth - done, width - j);
            }
        }
        return;
    }
    for (Size j = 0; j < width; j += lanes) {
        for (Size p = 0; p < words; p += lanes) {
            const Size done = p * Format::per_word;
            Square square;
#pragma GCC unroll 16
            for (Size i = 0; i < lanes; ++i) {
                square[i] =
                    Format::along(from(b, done, std::min(j + i, width - 1)).first, depth - done);
            }
            transpose(square);
#pragma GCC unroll 16
            for (Size i = 0; i < lanes; ++i) {
                if (p + i < words) {
                    block[place(p + i, j / lanes, words)] = square[i];
                }
            }
        }
    }
}

/// A strip of a, [height, depth], as words. Where it can, it stays where it is.
template <typename Format>
Factor in_words(Factor a, Size height, Size depth, Vector* strip) {
    const auto* words = reinterpret_cast<const float*>(strip);
    if (a.transposed && (Format::per_word > 1 || height > lanes)) {
        pack<Format>({a.first, a.stride, false}, depth, height, strip);
        return {words, tile_columns, true};
    }
    if (Format::per_word == 1) {
        return a;
    }
    const Size vectors = pieces(depth, lanes * Format::per_word);
    for (Size i = 0; i < height; ++i) {
        for (Size done = 0; done < depth; done += lanes * Format::per_word) {
            *strip++ = Format::along(from(a, i, done).first, depth - done);
        }
    }
    return {words, vectors * lanes, false};
}

template <typename Format, Size Vectors>
void multiply_tile(Factor a, const Vector* b, Size words, Tile c) {
    const Size step = a.transposed ? a.stride : 1;
    std::array<const float*, tile_rows> rows;
    std::array<std::array<Vector, Vectors>, tile_rows> sums;
#pragma GCC unroll 6
    for (Size i = 0; i < tile_rows; ++i) {
        const Size real = std::min(i, c.height - 1);  // past the last row, that row again
        rows[i] = from(a, real, 0).first;
#pragma GCC unroll 4
        for (Size v = 0; v < Vectors; ++v) {
            sums[i][v] = Vector{};
            __builtin_prefetch(c.first + real * c.stride + v * lanes);
        }
    }
    for (Size p = 0; p < words; ++p) {
#pragma GCC unroll 6
        for (Size i = 0; i < tile_rows; ++i) {
            const Vector x = _mm512_set1_ps(rows[i][p * step]);
#pragma GCC unroll 4
            for (Size v = 0; v < Vectors; ++v) {
                sums[i][v] = Format::add_products(sums[i][v], x, b[p * tile_vectors + v]);
            }
        }
    }
#pragma GCC unroll 6
    for (Size i = 0; i < tile_rows; ++i) {
#pragma GCC unroll 4
        for (Size v = 0; v < Vectors; ++v) {
            if (i < c.height) {
                store(c.first + i * c.stride + v * lanes, c.width - v * lanes, sums[i][v], c.kept);
            }
        }
    }
}

/// A strip of a times a block of b.
template <typename Format>
void multiply_strip(Factor a, const Vector* block, Size words, Tile c) {
    constexpr std::array by_width{multiply_tile<Format, 1>, multiply_tile<Format, 2>,
                                  multiply_tile<Format, 3>, multiply_tile<Format, 4>};
    for (Size left = 0; left < c.width; left += tile_columns) {
        const Size width = std::min(tile_columns, c.width - left);
        for (Size top = 0; top < c.height; top += tile_rows) {
            by_width[(width - 1) / lanes](
                from(a, top, 0), block + place(0, left / lanes, words), words,
                {c.first + top * c.stride + left, c.stride, c.height - top, width, c.kept});
        }
    }
}

template <typename Format>
void multiply_blocks(Size m, Size n, Size k, Factor a, Factor b, float kept, float* c,
                     Size stride) {
    constexpr Size block_depth = block_words * Format::per_word;
    constexpr Size block_size = block_words * block_columns / lanes;
    thread_local std::vector<Vector> room(block_size + block_words * tile_vectors);
    Vector* block = room.data();
    for (Size done = 0; done == 0 || done < k; done += block_depth) {
        const Size depth = std::min(block_depth, k - done);
        for (Size left = 0; left < n; left += block_columns) {
            const Size width = std::min(block_columns, n - left);
            pack<Format>(from(b, done, left), depth, width, block);
            for (Size top = 0; top < m; top += strip_rows) {
                const Size height = std::min(strip_rows, m - top);
                multiply_strip<Format>(
                    in_words<Format>(from(a, top, done), height, depth, block + block_size), block,
                    pieces(depth, Format::per_word),
                    {c + top * stride + left, stride, height, width, done == 0 ? kept : 1});
            }
        }
    }
}

}  // namespace

void avx512_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride,
                 ProductPrecision precision) {
    const bool bf16 = precision == ProductPrecision::bf16;
    (bf16 ? multiply_blocks<Bf16> : multiply_blocks<Single>)(m, n, k, a, b, kept, c, stride);
}

}  // namespace clearhead::detail
#endif
