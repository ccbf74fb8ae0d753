/// @file
/// The subcommands of `live`. The forms in docs/site/panels write their arguments.
#pragma once

#include "program/program.hpp"

namespace clearhead::web {

void add_part_one(CLI::App& app);   ///< attention, masks, heads and positions
void add_copy(CLI::App& app);       ///< copy
void add_translate(CLI::App& app);  ///< translate
void add_writing(CLI::App& app);    ///< learn and write
void add_knock_out(CLI::App& app);  ///< knock-out

}  // namespace clearhead::web
