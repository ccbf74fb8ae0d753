/// @file
/// The subcommands of `live`. The forms in docs/site/panels write their arguments.
#pragma once

#include "program/program.hpp"

namespace clearhead::web {

void add_part_one(CommandLine& app);     ///< attention, masks, heads and positions
void add_copy(CommandLine& app);         ///< copy
void add_translate(CommandLine& app);    ///< translate
void add_writing(CommandLine& app);      ///< learn and write
void add_knock_out(CommandLine& app);    ///< knock-out
void add_keep(CommandLine& app);         ///< keep
void add_predictions(CommandLine& app);  ///< next and inside
void add_chat(CommandLine& app);         ///< chat
void add_rewards(CommandLine& app);      ///< rewards

}  // namespace clearhead::web
