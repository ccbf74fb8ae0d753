/// @file
/// The product for processors with AVX2 or AVX-512, whose vectors hold 8 or 16 numbers.
#pragma once

#include "clearhead/platform/gemm.hpp"
#include "clearhead/platform/products.hpp"

namespace clearhead::detail {

#if defined(__AVX2__) && defined(__FMA__)
constexpr bool has_vector_gemm = true;  ///< Whether this build is for such a processor.
#else
constexpr bool has_vector_gemm = false;  ///< Whether this build is for such a processor.
#endif

#ifdef __AVX512BF16__
constexpr bool has_avx512_bf16 = true;  ///< Whether that can also multiply in bf16.
#else
constexpr bool has_avx512_bf16 = false;  ///< Whether that can also multiply in bf16.
#endif

/// Whether vector_gemm() would read b where it lies, which suits the few queries of one token.
bool has_few_rows(Size m, Size n, Factor a, Factor b);

/// gemm() on this thread, for rows of c that are `stride` apart. Only those builds define it.
void vector_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride,
                 ProductPrecision precision);

}  // namespace clearhead::detail
