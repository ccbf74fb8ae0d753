/// @file
/// The flags that say how a file of pairs is laid out.
#pragma once

#include <vector>

#include "clearhead/formats/pairs.hpp"
#include "program/command_line.hpp"

namespace clearhead::cli {

/// Declares `--columns`, `--header` and `--quotes`, which write into `layout`, and returns them.
std::vector<Option> add_layout_options(CommandLine& command, PairsLayout& layout);

}  // namespace clearhead::cli
