// A block of b is rearranged so that it can be read in order. Each tile of the result then stays in
// registers while the whole depth of that block is added to it. Depth is counted in words.
#if defined(__AVX2__) && defined(__FMA__)
#include "clearhead/platform/full/vector_gemm.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "clearhead/platform/full/vectors.hpp"

namespace clearhead::detail {
namespace {

// 6 × 4 sums, 4 vectors of b and 1 of a fill 29 of 32 registers. With 2 vectors, they fill 15
// of 16.
constexpr Size tile_rows = 6;
constexpr Size tile_vectors = instructions.registers / 8;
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
        for (Size done = 0; done < depth; done += Format::per_word, strip += strip_rows / lanes) {
            for (Size i = 0; i < height; i += lanes) {
                strip[i / lanes] =
                    Format::across(from(a, i, done).first, a.stride, depth - done, height - i);
            }
        }
        return {words, strip_rows, true};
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
#pragma GCC unroll 2
    for (Size p = 0; p < words; ++p) {
#pragma GCC unroll 6
        for (Size i = 0; i < tile_rows; ++i) {
            const Vector x = in_every_lane(rows[i][p * step]);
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
                                  multiply_tile<Format, std::min<Size>(3, tile_vectors)>,
                                  multiply_tile<Format, tile_vectors>};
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
    thread_local std::vector<Vector> room(block_size + block_words * strip_rows / lanes);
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

/// A few rows of a times a transposed b, as for Q Kᵀ in a cache. Rearranging b would take longer
/// than this does. Each vector of a square has one dot product's terms, so its transpose can add
/// them up.
void multiply_by_dots(Size n, Size k, Factor a, Factor b, Tile c) {
    for (Size left = 0; left < n; left += lanes) {
        for (Size i = 0; i < c.height; ++i) {
            Square terms{};
            for (Size done = 0; done < k; done += lanes) {
                const Vector x = load(from(a, i, done).first, k - done);
                for (Size j = 0; j < lanes; ++j) {
                    const float* column = b.first + std::min(left + j, n - 1) * b.stride + done;
                    terms[j] = multiply_add(x, load(column, k - done), terms[j]);
                    if (i == 0) {
                        __builtin_prefetch(
                            column + std::min(2 * lanes, n - std::min(n, left + lanes)) * b.stride);
                    }
                }
            }
            transpose(terms);
            store(c.first + i * c.stride + left, n - left, std::reduce(terms.begin(), terms.end()),
                  c.kept);
        }
    }
}

/// A few rows of a times a b that is not transposed, as for weights times V in a cache.
void multiply_by_rows(Size n, Size k, Factor a, Factor b, Tile c) {
    constexpr Size vectors = 8;
    constexpr Size depth_at_once = 16;  // these rows of b stay in the first cache for all rows of a
    for (Size first = 0; first == 0 || first < k; first += depth_at_once) {
        for (Size i = 0; i < c.height; ++i) {
            for (Size left = 0; left < n; left += vectors * lanes) {
                std::array<Vector, vectors> sums{};
                for (Size p = first; p < std::min(first + depth_at_once, k); ++p) {
                    const Vector x = in_every_lane(a.first[i * a.stride + p]);
                    const float* row = b.first + p * b.stride + left;
                    for (Size v = 0; v < vectors; ++v) {
                        sums[v] = multiply_add(x, load(row + v * lanes, lanes), sums[v]);
                        if (i == 0) {
                            __builtin_prefetch(row + std::min(depth_at_once, k - 1 - p) * b.stride +
                                               v * lanes);
                        }
                    }
                }
                for (Size v = 0; v < vectors; ++v) {
                    store(c.first + i * c.stride + left + v * lanes, lanes, sums[v],
                          first == 0 ? c.kept : 1);
                }
            }
        }
    }
}

}  // namespace

bool has_few_rows(Size m, Size n, Factor a, Factor b) {
    return m <= 4 && !a.transposed && (b.transposed || n % (8 * lanes) == 0);
}

void vector_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride,
                 ProductPrecision precision) {
    if (has_few_rows(m, n, a, b)) {
        (b.transposed ? multiply_by_dots : multiply_by_rows)(n, k, a, b, {c, stride, m, n, kept});
        return;
    }
    const bool bf16 = precision == ProductPrecision::bf16;
    (bf16 ? multiply_blocks<Bf16> : multiply_blocks<Single>)(m, n, k, a, b, kept, c, stride);
}

}  // namespace clearhead::detail
#endif
