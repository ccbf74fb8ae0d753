// Threads from OpenMP, which keeps them from one loop to the next.
#include "clearhead/platform/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>

#include "clearhead/platform/memory_cap.hpp"

namespace clearhead::detail {

Size usable_cores() {
    return static_cast<Size>(omp_get_max_threads());
}

void share_out(Size count, Size threads, const std::function<void(Size)>& work) {
    reserve_blas_buffers(std::min(count, threads));
    // Thread i starts with piece i, and then takes whichever is next. Each thread has a heap of its
    // own, so one large piece that wandered among them from step to step would swell them all.
    std::atomic<Size> taken = 0;
#pragma omp parallel num_threads(threads)
    {
        const auto team = static_cast<Size>(omp_get_num_threads());
        for (auto i = static_cast<Size>(omp_get_thread_num()); i < count; i = team + taken++) {
            work(i);
        }
    }
}

}  // namespace clearhead::detail
