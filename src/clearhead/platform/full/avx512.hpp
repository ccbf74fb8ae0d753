/// @file
/// The product for processors with AVX-512, whose vectors hold 16 numbers.
#pragma once

#include "clearhead/platform/gemm.hpp"
#include "clearhead/platform/products.hpp"

namespace clearhead::detail {

#ifdef __AVX512BW__
constexpr bool has_avx512 = true;  ///< Whether this build is for such a processor.
#else
constexpr bool has_avx512 = false;       ///< Whether this build is for such a processor.
#endif

#ifdef __AVX512BF16__
constexpr bool has_avx512_bf16 = true;  ///< Whether that can also multiply in bf16.
#else
constexpr bool has_avx512_bf16 = false;  ///< Whether that can also multiply in bf16.
#endif

/// gemm() on this thread, for rows of c that are `stride` apart. Only those builds define it.
void avx512_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride,
                 ProductPrecision precision);

}  // namespace clearhead::detail
