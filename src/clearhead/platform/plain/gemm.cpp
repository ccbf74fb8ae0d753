// The product without BLAS. A tile of the result stays in registers while it is added up, and the
// compiler turns the loop along the tile's rows into vector instructions.
#include "clearhead/platform/gemm.hpp"

#include <algorithm>
#include <array>

#include "clearhead/platform/products.hpp"

namespace clearhead::detail {
namespace {

constexpr Size tile_rows = 4;
constexpr Size tile_columns = 16;
constexpr Size most_depth = 256;  // so that a panel stays in the fastest cache

using TileRow = std::array<Real, tile_columns>;
using Panel = std::array<TileRow, most_depth>;  // a tile's columns of b, side by side in memory

const Real& entry(Factor x, Size i, Size j) {
    return *from(x, i, j).first;
}

void add_multiple(TileRow& sums, Real factor, const TileRow& terms) {
#pragma omp simd
    for (Size j = 0; j < tile_columns; ++j) {
        sums[j] += factor * terms[j];
    }
}

/// `rows` points to four rows of a, whose entries lie `step` apart.
std::array<TileRow, tile_rows> tile(std::array<const Real*, tile_rows> rows, Size step,
                                    const Panel& panel, Size depth) {
    std::array<TileRow, tile_rows> sums{};
    for (Size p = 0; p < depth; ++p) {
        add_multiple(sums[0], rows[0][p * step], panel[p]);
        add_multiple(sums[1], rows[1][p * step], panel[p]);
        add_multiple(sums[2], rows[2][p * step], panel[p]);
        add_multiple(sums[3], rows[3][p * step], panel[p]);
    }
    return sums;
}

}  // namespace

void gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c) {
    std::transform(c, c + m * n, c, [&](const Real& old) { return kept == 0 ? 0 : kept * old; });
    alignas(64) Panel panel;
    for (Size first = 0; first < k; first += most_depth) {
        const Size depth = std::min(most_depth, k - first);
        for (Size left = 0; left < n; left += tile_columns) {
            const Size width = std::min(tile_columns, n - left);
            for (Size p = 0; p < depth; ++p) {
                for (Size j = 0; j < tile_columns; ++j) {
                    panel[p][j] = j < width ? entry(b, first + p, left + j) : 0;
                }
            }
            for (Size top = 0; top < m; top += tile_rows) {
                // Past the last row, that row is multiplied again and the result is not used.
                const auto row = [&](Size i) { return &entry(a, std::min(top + i, m - 1), first); };
                const auto sums = tile({row(0), row(1), row(2), row(3)},
                                       a.transposed ? a.stride : 1, panel, depth);
                for (Size i = 0; i < std::min(tile_rows, m - top); ++i) {
                    for (Size j = 0; j < width; ++j) {
                        c[(top + i) * n + left + j] += sums[i][j];
                    }
                }
            }
        }
    }
}

}  // namespace clearhead::detail

bool clearhead::has_bf16() {
    return false;
}
