/// @file
/// The bf16 product for Intel's processors with AMX, whose registers hold whole small matrices.
#pragma once

#include "clearhead/platform/gemm.hpp"

namespace clearhead::detail {

/// gemm() on this thread and in bf16, for rows of c that are `stride` apart. It does nothing, and
/// returns false, unless both the build and the operating system allow AMX.
bool amx_gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride);

}  // namespace clearhead::detail
