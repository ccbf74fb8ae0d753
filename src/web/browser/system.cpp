// A program in a page has one thread, files of its own that last for one run, and no BLAS.

#include "clearhead/platform/folder_lock.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Size detail::usable_cores() {
    return 1;
}

void detail::share_out(Size count, Size /*threads*/, const std::function<void(Size)>& work) {
    for (Size i = 0; i < count; ++i) {
        work(i);
    }
}

FolderLock::FolderLock(const Path& folder) {
    create_folder(folder);
}

FolderLock::~FolderLock() = default;

void keep_freed_memory() {}

double peak_memory_mb() {
    fail("memory cannot be measured in a browser");
}

std::optional<std::string> blas_warning() {
    return std::nullopt;
}

}  // namespace clearhead
