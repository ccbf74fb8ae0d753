/// @file
/// Working under a cap on memory, such as `ulimit -v` or a cluster's scheduler sets.
///
/// OpenBLAS maps a large buffer for each thread that multiplies, and if it cannot, it tries again
/// for ever. These functions turn that wait into an error. Without a cap they do nothing.
#pragma once

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// Whether there is a cap of less than a gigabyte.
bool has_tight_memory_cap();

/// Makes OpenBLAS map its buffers for this many threads now, or fails if there is no room.
void reserve_blas_buffers(Size threads);

/// Before `main`, OpenBLAS starts a thread and maps a buffer for each core. We never use them, and
/// only an environment variable prevents them, so this sets it and starts the program again.
void restart_without_blas_threads(char** argv);

}  // namespace clearhead
