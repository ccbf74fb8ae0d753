// A program in a page has one thread, files that nothing else can touch, and no BLAS.

#include "clearhead/platform/folder_lock.hpp"
#include "clearhead/platform/interrupt.hpp"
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

void catch_interrupts() {}  // the page stops a program by ending its worker

bool interrupted() {
    return false;
}

void keep_freed_memory() {}

double peak_memory_mb() {
    fail("a page cannot measure memory, so this needs a laptop");
}

std::optional<std::string> blas_warning() {
    return std::nullopt;
}

}  // namespace clearhead
