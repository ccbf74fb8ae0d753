#include "clearhead/platform/memory_cap.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <vector>

#include "clearhead/platform/full/openblas.hpp"
#include "clearhead/platform/os.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// In bytes, or RLIM_INFINITY.
rlim_t memory_cap() {
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    rlimit data = address_space;
    getrlimit(RLIMIT_AS, &address_space);
    getrlimit(RLIMIT_DATA, &data);
    return std::min(address_space.rlim_cur, data.rlim_cur);
}

bool has_room_for(Size bytes) {
    void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

/// OpenBLAS keeps a buffer that it is given back, and lends it to the next thread that asks.
void borrow_and_return_buffers(Size count) {
    const auto borrow = detail::openblas_function<void*(int)>("blas_memory_alloc");
    const auto restore = detail::openblas_function<void(void*)>("blas_memory_free");
    if (borrow != nullptr && restore != nullptr) {
        std::vector<void*> buffers(count);
        std::ranges::generate(buffers, [&] { return borrow(0); });
        std::ranges::for_each(buffers, restore);
    }
}

}  // namespace

bool has_tight_memory_cap() {
    return memory_cap() < rlim_t{1} << 30U;
}

void reserve_blas_buffers(Size threads) {
    static const rlim_t cap = memory_cap();
    if (cap == RLIM_INFINITY) {
        return;
    }
    static std::mutex mutex;
    static Size reserved = 0;
    const std::scoped_lock lock(mutex);
    if (threads > reserved) {
        constexpr Size thread_bytes = Size{144} << 20U;  // x86-64's buffer of 128 MB, and a stack
        require(has_room_for((threads - reserved) * thread_bytes),
                "the memory cap of {} MB leaves no room for matrix products on {}", cap >> 20U,
                threads == 1 ? "even one thread; raise it (see ulimit -v)"
                             : fmt::format("{} threads; raise it or use fewer --threads", threads));
        borrow_and_return_buffers(threads);
        reserved = threads;
    }
}

void restart_without_blas_threads(char** argv) {
    constexpr const char* variable = "OPENBLAS_NUM_THREADS";
    const char* value = std::getenv(variable);
    if (memory_cap() == RLIM_INFINITY || (value != nullptr && std::string_view(value) == "1")) {
        return;
    }
    const std::filesystem::path program = detail::program_path();
    if (!program.empty() && setenv(variable, "1", 1) == 0) {
        execv(program.c_str(), argv);  // returns only if it fails, and then we carry on as we are
    }
}

}  // namespace clearhead
