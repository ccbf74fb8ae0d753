/// @file
/// The processor's vectors of 32-bit *lanes*. GCC and Clang give them the usual operators, so only
/// their width and one instruction differ from one processor to another.
#pragma once

#include <cstdint>
#include <cstring>

#include "clearhead/tensor/types.hpp"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/// @cond
namespace clearhead::detail {

struct Instructions {
    const char* name;
    Size lanes;
    Size registers;
};

#if defined(__AVX512BW__)
constexpr Instructions instructions{"AVX-512", 16, 32};
#elif defined(__AVX2__)
constexpr Instructions instructions{"AVX2", 8, 16};
#elif defined(__wasm_simd128__)
constexpr Instructions instructions{"WebAssembly SIMD", 4, 16};
#elif defined(__SSE2__)
constexpr Instructions instructions{"SSE2", 4, 16};
#elif defined(__aarch64__)
constexpr Instructions instructions{"NEON", 4, 32};
#else
constexpr Instructions instructions{"none", 1, 16};
#endif

constexpr Size lanes = instructions.lanes;

using Floats = float __attribute__((vector_size(4 * lanes)));
using Sums = std::int32_t __attribute__((vector_size(4 * lanes)));
using Words = std::uint32_t __attribute__((vector_size(4 * lanes)));

/// A vector from memory, which need not be aligned.
template <typename Vector>
Vector vector_at(const void* first) {
    Vector vector;
    std::memcpy(&vector, first, sizeof vector);
    return vector;
}

/// Makes the compiler have this vector now. With AVX2's few registers, g++ would rather put off
/// adding, or load one vector again and again.
template <typename Vector>
Vector in_a_register(Vector vector) {
#if defined(__AVX2__) && !defined(__AVX512BW__)
    asm volatile("" : "+x"(vector));
#endif
    return vector;
}

/// Each word holds two signed numbers of 16 bits. Adds both of their products to each lane's sum.
inline Sums add_pair_products(Sums sums, Words a, Words b) {
#if defined(__AVX512BW__) && defined(__AVX512VNNI__)
    return Sums(_mm512_dpwssd_epi32(__m512i(sums), __m512i(a), __m512i(b)));
#elif defined(__AVX512BW__)
    return sums + Sums(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(__AVX2__)
    return in_a_register(sums + Sums(_mm256_madd_epi16(__m256i(a), __m256i(b))));
#elif defined(__wasm_simd128__)
    return sums + Sums(wasm_i32x4_dot_i16x8(v128_t(a), v128_t(b)));
#elif defined(__SSE2__)
    return sums + Sums(_mm_madd_epi16(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
    const auto x = int16x8_t(a);
    const auto y = int16x8_t(b);
    return sums +
           Sums(vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
    return sums + (Sums(a << 16) >> 16) * (Sums(b << 16) >> 16) + (Sums(a) >> 16) * (Sums(b) >> 16);
#endif
}

}  // namespace clearhead::detail
/// @endcond
