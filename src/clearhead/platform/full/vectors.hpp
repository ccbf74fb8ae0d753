/// @file
/// What the kernels do with vectors of 8 or 16 words. A word has 32 bits, and holds one number
/// in single precision, or two neighbours in bf16, whose two products go into one sum.
#pragma once
#if defined(__AVX2__) && defined(__FMA__)

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>

#include "clearhead/platform/lanes.hpp"

/// @cond
namespace clearhead::detail {

using Vector = Floats;
using Square = std::array<Vector, lanes>;

/// A part of the result.
struct Tile {
    float* first;
    Size stride;
    Size height;
    Size width;
    float kept;
};

constexpr Size pieces(Size total, Size each) {
    return (total + each - 1) / each;
}

#ifdef __AVX512BW__
inline __mmask16 first_lanes(Size count) {
    return static_cast<__mmask16>((1U << std::min(count, lanes)) - 1);
}

/// Up to 16 numbers, and then zeros.
inline Vector load(const float* first, Size count) {
    return _mm512_maskz_loadu_ps(first_lanes(count), first);
}

/// The lanes from `first` on of x and of y, in turns.
inline Vector zipped(Vector x, Vector y, int first) {
    const __m512i turns = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return _mm512_permutex2var_ps(x, _mm512_add_epi32(turns, _mm512_set1_epi32(first)), y);
}

/// out = sums + kept · out, for up to 16 numbers. If `kept` is 0, out is not read.
inline void store(float* out, Size count, Vector sums, float kept) {
    _mm512_mask_storeu_ps(out, first_lanes(count),
                          kept == 0 ? sums : sums + kept * load(out, count));
}

/// Four perfect shuffles of its rows transpose a 16 × 16 square.
inline void transpose(Square& square) {
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) {
        const Square old = square;
#pragma GCC unroll 8
        for (Size i = 0; i < lanes / 2; ++i) {
            square[2 * i] = zipped(old[i], old[i + lanes / 2], 0);
            square[2 * i + 1] = zipped(old[i], old[i + lanes / 2], lanes / 2);
        }
    }
}

inline Vector multiply_add(Vector x, Vector y, Vector sums) {
    return _mm512_fmadd_ps(x, y, sums);
}
inline Vector in_every_lane(float x) {
    return _mm512_set1_ps(x);
}
#else
// The same for AVX2, whose masked loads and stores are slow.

inline Vector load(const float* first, Size count) {
    if (count >= lanes) {
        return _mm256_loadu_ps(first);
    }
    return _mm256_maskload_ps(first,
                              __m256i(Sums{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<int>(count)));
}

inline void store(float* out, Size count, Vector sums, float kept) {
    const Vector result = kept == 0 ? sums : sums + kept * load(out, count);
    if (count >= lanes) {
        _mm256_storeu_ps(out, result);
        return;
    }
    const auto numbers = std::bit_cast<std::array<float, lanes> >(result);
    for (Size i = 0; i < lanes - 1; ++i) {
        if (i < count) {
            out[i] = numbers[i];
        }
    }
}

/// Two shuffles transpose each 4 × 4 quarter, and then two quarters change places.
inline void transpose(Square& square) {
    for (int round = 0; round < 2; ++round) {
        const Square old = square;
        for (const Size half : {0, 4}) {
            for (Size i = 0; i < 2; ++i) {
                square[half + 2 * i] = _mm256_unpacklo_ps(old[half + i], old[half + i + 2]);
                square[half + 2 * i + 1] = _mm256_unpackhi_ps(old[half + i], old[half + i + 2]);
            }
        }
    }
    const Square old = square;
    for (Size i = 0; i < 4; ++i) {
        square[i] = _mm256_permute2f128_ps(old[i], old[i + 4], 0x20);
        square[i + 4] = _mm256_permute2f128_ps(old[i], old[i + 4], 0x31);
    }
}

inline Vector multiply_add(Vector x, Vector y, Vector sums) {
    return _mm256_fmadd_ps(x, y, sums);
}
inline Vector in_every_lane(float x) {
    return _mm256_set1_ps(x);
}
#endif

// A format makes a vector of words from numbers of which `depth` are left: `along` one stored row,
// or `across` `width` neighbouring columns.

struct Single {
    static constexpr Size per_word = 1;
    static Vector along(const float* x, Size depth) { return load(x, depth); }
    static Vector across(const float* x, Size /*stride*/, Size /*depth*/, Size width) {
        return load(x, width);
    }
    static Vector add_products(Vector sums, Vector x, Vector y) { return multiply_add(x, y, sums); }
};

#ifdef __AVX512BF16__
struct Bf16 {
    static constexpr Size per_word = 2;
    static Vector rounded(Vector first, Vector second) {
        return reinterpret_cast<Vector>(_mm512_cvtne2ps_pbh(second, first));
    }
    static Vector along(const float* x, Size depth) {
        return rounded(load(x, depth), depth > lanes ? load(x + lanes, depth - lanes) : Vector{});
    }
    static Vector across(const float* x, Size stride, Size depth, Size width) {
        const Vector upper = load(x, width);
        const Vector lower = depth > 1 ? load(x + stride, width) : Vector{};
        return rounded(zipped(upper, lower, 0), zipped(upper, lower, lanes / 2));
    }
    static Vector add_products(Vector sums, Vector x, Vector y) {
        return _mm512_dpbf16_ps(sums, reinterpret_cast<__m512bh>(x), reinterpret_cast<__m512bh>(y));
    }
};
#else
using Bf16 = Single;
#endif

}  // namespace clearhead::detail
/// @endcond
#endif
