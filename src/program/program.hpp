/// @file
/// The frame that the `clearhead` command, the chapter programs and the tools share.
#pragma once

#include <functional>

#include "program/command_line.hpp"

namespace clearhead {

/// Reads the arguments that `app` declares, runs `body`, and returns the exit status.
/// Any error becomes one line on standard error.
int run_program(CommandLine& app, int argc, char** argv, const std::function<void()>& body);

}  // namespace clearhead
