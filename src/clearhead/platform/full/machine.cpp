#include "clearhead/platform/machine.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cctype>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "clearhead/platform/full/openblas.hpp"
#include "clearhead/platform/memory_cap.hpp"

namespace clearhead {

void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_MAX, 0);                      // large blocks come from the heap too,
    mallopt(M_TRIM_THRESHOLD, 2000 * megabyte);  // the main thread's heap does not shrink,
    if (!has_tight_memory_cap()) {               // and unless a cap might refuse so large a step,
        mallopt(M_TOP_PAD, 64 * megabyte);       // neither do the other threads' heaps
    }
#endif
}

double peak_memory_mb() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return static_cast<double>(usage.ru_maxrss) / (1024 * 1024);  // bytes
#else
    return static_cast<double>(usage.ru_maxrss) / 1024;  // kilobytes
#endif
}

std::optional<std::string> blas_warning() {
    if (detail::openblas_threading() == detail::Threading::serial) {
        return "this is OpenBLAS's serial build, in which threads must take turns to multiply; for "
               "full speed, install its pthreads build (libopenblas0-pthread)";
    }
#ifdef __x86_64__
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    const bool has_avx2 = false;
#endif
    const auto kernel = detail::openblas_function<char*()>("openblas_get_corename");
    return kernel != nullptr ? blas_warning(kernel(), has_avx2) : std::nullopt;
}

std::optional<std::string> blas_warning(std::string_view kernel, bool has_avx2) {
    constexpr std::array<std::string_view, 11> before_avx2 = {
        "unknown",    "generic", "katmai", "prescott",  "core2",      "penryn",
        "dunnington", "nehalem", "atom",   "barcelona", "sandybridge"};
    std::string name(kernel);
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (!has_avx2 || std::ranges::find(before_avx2, name) == before_avx2.end()) {
        return std::nullopt;
    }
    return fmt::format(
        "OpenBLAS is using its {} kernel although this processor has AVX2, so matrix products are "
        "slow; set OPENBLAS_CORETYPE=Haswell or install a newer OpenBLAS",
        kernel);
}

}  // namespace clearhead
