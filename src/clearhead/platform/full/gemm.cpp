// The product through xtensor-blas, with any CBLAS, or through our own kernels where they are
// faster. OpenBLAS needs some care over threads.
#include "clearhead/platform/gemm.hpp"

// This must come before xblas.hpp. Version 0.23 includes it too late, and then quietly multiplies
// with plain loops instead of calling BLAS.
#include <xtensor-blas/xblas_config.hpp>

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <xtensor-blas/xblas.hpp>

#include "clearhead/platform/full/amx.hpp"
#include "clearhead/platform/full/openblas.hpp"
#include "clearhead/platform/full/vector_gemm.hpp"
#include "clearhead/platform/lanes.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/platform/threads.hpp"

namespace clearhead::detail {
namespace {

/// We split a batch among threads ourselves, so each product should stay on the thread that asks.
Threading prepare_blas() {
    const auto set = openblas_function<void(int)>("openblas_set_num_threads");
    const Threading found = openblas_threading();
    if (found == Threading::pthreads && set != nullptr) {
        set(1);  // in the OpenMP build, this would take away our own threads too
    }
    return found;
}

const Threading threading = prepare_blas();
const bool only_blas = std::getenv("CLEARHEAD_BLAS") != nullptr;

/// Makes a call to BLAS safely, and on this thread alone.
template <typename Call>
void call_blas(const Call& call) {
    if (threading == Threading::serial) {  // it lends one buffer to two threads that ask together
        static std::mutex turn;
        const std::scoped_lock lock(turn);
        call();
    } else if (threading == Threading::openmp) {  // it takes as many threads as its caller could
        const int ours = omp_get_max_threads();
        omp_set_num_threads(1);
        call();
        omp_set_num_threads(ours);
    } else {
        call();
    }
}

xt::blas_index_t blas_size(Size size) {
    return static_cast<xt::blas_index_t>(std::max<Size>(size, 1));
}

/// Multiplications, in a product that repays some preparation.
constexpr Size large = 100000;

/// gemm() on this thread, for rows of c that are `stride` apart.
void multiply_here(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c, Size stride,
                   ProductPrecision precision) {
    if constexpr (has_vector_gemm) {
        const bool small = m * n * k < large;
        // With AVX-512, BLAS does small products well, except those like Q Kᵀ. With AVX2 it is near
        // the processor's peak in all but the smallest of those.
        const bool is_quicker =
            lanes == 16 ? !small || b.transposed : b.transposed && m * n * k < large / 8;
        if (m > 1 && (is_quicker || has_few_rows(m, n, a, b)) && !only_blas) {
            const ProductPrecision used = small ? ProductPrecision::single : precision;
            if (used == ProductPrecision::single || !amx_gemm(m, n, k, a, b, kept, c, stride)) {
                vector_gemm(m, n, k, a, b, kept, c, stride, used);
            }
            return;
        }
    }
    const auto way = [](Factor x) { return x.transposed ? cxxblas::Trans : cxxblas::NoTrans; };
    // gemm first rearranges b, which for one token is most of its work.
    if (m == 1 && !a.transposed && k > 0) {
        const Size height = b.transposed ? n : k;
        const Size width = b.transposed ? k : n;
        call_blas([&] {
            cxxblas::gemv<xt::blas_index_t>(cxxblas::RowMajor,
                                            b.transposed ? cxxblas::NoTrans : cxxblas::Trans,
                                            blas_size(height), blas_size(width), Real{1}, b.first,
                                            blas_size(b.stride), a.first, 1, kept, c, 1);
        });
        return;
    }
    // The layer under xt::blas::gemm, because only it takes a stride that is not the width.
    call_blas([&] {
        cxxblas::gemm<xt::blas_index_t>(cxxblas::RowMajor, way(a), way(b), blas_size(m),
                                        blas_size(n), static_cast<xt::blas_index_t>(k), Real{1},
                                        a.first, blas_size(a.stride), b.first, blas_size(b.stride),
                                        kept, c, blas_size(stride));
    });
}

}  // namespace

void gemm(Size m, Size n, Size k, Factor a, Factor b, Real kept, Real* c) {
    const ProductSettings settings = UsingProducts::current();
    if (settings.threads == 1 || n * k < 2 * large) {
        multiply_here(m, n, k, a, b, kept, c, n, settings.precision);
        return;
    }
    // A lone sequence waits for its weights to come from memory, and each core can fetch its own.
    const Size parts = std::min(thread_count(settings.threads), n * k / large);
    const Size each = ((n - 1) / parts / 64 + 1) * 64;  // columns, in whole vectors
    parallel_for((n + each - 1) / each, parts, [&](Size part) {
        const Size left = part * each;
        multiply_here(m, std::min(each, n - left), k, a, from(b, 0, left), kept, c + left, n,
                      settings.precision);
    });
}

}  // namespace clearhead::detail

bool clearhead::has_bf16() {
    return detail::has_avx512_bf16 && !detail::only_blas;
}
