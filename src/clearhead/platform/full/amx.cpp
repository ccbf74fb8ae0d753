// An AMX register holds a square of 16 × 16 words, and one instruction multiplies two of them.
// Both factors are cut into such squares, with zeros beyond their edges.
#include "clearhead/platform/full/amx.hpp"

#if defined(__AMX_BF16__) && defined(__AVX512BF16__) && defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <vector>

#include "clearhead/platform/full/vectors.hpp"

namespace clearhead::detail {
namespace {

constexpr Size square_depth = lanes * Bf16::per_word;
constexpr Size tile_side = 2 * lanes;  // 2 × 2 sums and 2 squares of each factor fill 8 registers
constexpr Size block_depth = 512;      // a block of b takes 512 kB, and stays in the second cache
constexpr Size block_columns = 512;
constexpr Size block_rows = 256;

/// What the processor must be told: we use eight registers, at their full size.
struct alignas(64) Registers {
    std::array<std::uint8_t, 16> palette{1};
    std::array<std::uint16_t, 16> row_bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};
constexpr Registers registers;

/// Linux makes room to save these registers only for a process that asks.
bool allowed() {
    constexpr int request_permission = 0x1023;  // ARCH_REQ_XCOMP_PERM
    constexpr int tile_data = 18;               // XFEATURE_XTILEDATA
    static const bool granted = syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
    return granted;
}

/// The corner of x, [depth, width]. A row of the square is a column of x if x is transposed.
Square corner(Factor x, Size depth, Size width) {
    Square square;
#pragma GCC unroll 16
    for (Size i = 0; i < lanes; ++i) {
        const Size done = i * Bf16::per_word;
        if (x.transposed) {
            square[i] = i < width ? Bf16::along(from(x, 0, i).first, depth) : Vector{};
        } else {
            square[i] = done < depth
                            ? Bf16::across(from(x, done, 0).first, x.stride, depth - done, width)
                            : Vector{};
        }
    }
    return square;
}

/// Cuts x, [depth, width], into columns of squares, reading along its stored rows. The depth runs
/// down a square of the right-hand factor, and across one of the left, which is given transposed.
void cut(Factor x, Size depth, Size width, bool is_left, Square* squares) {
    const Size down = pieces(depth, square_depth);
    const Size across = pieces(width, lanes);
    for (Size i = 0; i < down * across; ++i) {
        const Size p = x.transposed ? i % down : i / across;
        const Size j = x.transposed ? i / down : i % across;
        Square square = corner(from(x, p * square_depth, j * lanes), depth - p * square_depth,
                               width - j * lanes);
        if (is_left != x.transposed) {
            transpose(square);
        }
        squares[j * down + p] = square;
    }
}

/// Two rows of `count` squares, times two such columns.
void multiply_tile(const Square* a, const Square* b, Size count, Tile c) {
    constexpr int row = sizeof(Vector);
    for (Size i = 0; i < c.height; ++i) {
        __builtin_prefetch(c.first + i * c.stride);
        __builtin_prefetch(c.first + i * c.stride + lanes);
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);  // g++ does not see that tiles use memory
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
    for (Size p = 0; p < count; ++p) {
        _tile_loadd(4, a + p, row);
        _tile_stream_loadd(6, b + p, row);
        _tile_dpbf16ps(0, 4, 6);
        _tile_stream_loadd(7, b + count + p, row);
        _tile_dpbf16ps(1, 4, 7);
        _tile_loadd(5, a + count + p, row);
        _tile_dpbf16ps(2, 5, 6);
        _tile_dpbf16ps(3, 5, 7);
    }
    std::array<std::array<Vector, 2>, tile_side> sums;
    _tile_stored(0, &sums[0][0], 2 * row);
    _tile_stored(1, &sums[0][1], 2 * row);
    _tile_stored(2, &sums[lanes][0], 2 * row);
    _tile_stored(3, &sums[lanes][1], 2 * row);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    for (Size i = 0; i < c.height; ++i) {
        for (Size v = 0; v < 2 && v * lanes < c.width; ++v) {
            store(c.first + i * c.stride + v * lanes, c.width - v * lanes, sums[i][v], c.kept);
        }
    }
}

/// A block of a times a block of b, both `count` squares deep.
void multiply_block(const Square* a, const Square* b, Size count, Tile c) {
    for (Size i = 0; i < c.height; i += tile_side) {
        for (Size j = 0; j < c.width; j += tile_side) {
            multiply_tile(a + i / lanes * count, b + j / lanes * count, count,
                          {c.first + i * c.stride + j, c.stride, std::min(tile_side, c.height - i),
                           c.width - j, c.kept});
        }
    }
}

}  // namespace

bool amx_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride) {
    if (!allowed()) {
        return false;
    }
    thread_local std::vector<Square> of_a(block_depth / square_depth * block_rows / lanes);
    thread_local std::vector<Square> of_b(block_depth / square_depth * block_columns / lanes);
    const Factor a_turned{a.first, a.stride, !a.transposed};
    const Size rows = a.transposed ? block_rows : tile_side;  // so that reads are long
    _tile_loadconfig(&registers);
    for (Size done = 0; done == 0 || done < k; done += block_depth) {
        const Size depth = std::min(block_depth, k - done);
        for (Size left = 0; left < n; left += block_columns) {
            const Size width = std::min(block_columns, n - left);
            cut(from(b, done, left), depth, width, false, of_b.data());
            for (Size top = 0; top < m; top += rows) {
                const Size height = std::min(rows, m - top);
                cut(from(a_turned, done, top), depth, height, true, of_a.data());
                multiply_block(
                    of_a.data(), of_b.data(), pieces(depth, square_depth),
                    {c + top * stride + left, stride, height, width, done == 0 ? kept : 1});
            }
        }
    }
    _tile_release();
    return true;
}

}  // namespace clearhead::detail
#else
bool clearhead::detail::amx_gemm(Size, Size, Size, Factor, Factor, Real, Real*, Size) {
    return false;
}
#endif
