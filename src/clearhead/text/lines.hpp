/// @file
/// Text with one sentence a line.
#pragma once

#include <string>
#include <vector>

namespace clearhead {

using Lines = std::vector<std::string>;  ///< Sentences in UTF-8, without their line endings.

/// The lines as the bytes of a file, each followed by LF.
std::string join_lines(const Lines& lines);

}  // namespace clearhead
