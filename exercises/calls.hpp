/// @file
/// Which of the reader's functions a program has called. It says so when it ends.
#pragma once

#include <atomic>

namespace clearhead::yours {

/// Whether the reader has written chapter 33's attention in tiles.
extern const bool has_tiles;

/// Enters a function in the list. It is left out again if the flag is set.
std::atomic<bool>& first_call(const char* name);

}  // namespace clearhead::yours

/// gather.cmake puts this at the start of each of the reader's functions.
#define CLEARHEAD_NOTE_CALL(name) \
    static std::atomic<bool>& clearhead_is_blank = ::clearhead::yours::first_call(name)

/// And this in place of each fail(...) line that is still there.
#define CLEARHEAD_NOTE_BLANK() clearhead_is_blank.store(true, std::memory_order_relaxed)
