/// @file
/// What we ask of the operating system beyond standard C++. A plain build answers "unknown".
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>

#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

/// Waits until what has been flushed to the file is on the disk. Returns whether it is.
bool put_on_disk(std::FILE* file);

/// The size of an open file; 0 for a pipe, whose size shows only as it is read.
Size known_size(std::FILE* stream);

/// Nothing unless the stream is a terminal, and 0 for a terminal that does not tell its width.
std::optional<Size> terminal_width(std::FILE* stream);

/// The running program's real path, however it was reached. Empty if that is not known.
std::filesystem::path program_path();

/// Makes limits on files and memory end in errors, where they would end in a signal or a hang.
/// Keeps our files from taking the number of a standard stream that is closed.
/// This is for a program's `main`, and may start the program again.
void prepare_process(char** argv);

}  // namespace clearhead::detail
