/// @file
/// The language model that the reader has loaded into the page.
#pragma once

#include <string>

#include "clearhead/formats/model_folder.hpp"
#include "program/program.hpp"

namespace clearhead::web {

/// Adds the option that names its folder.
void add_model_option(CommandLine& command, std::string& folder);

/// A decoder in 8 bits. A page runs the program again and again in the same memory, so the model is
/// read only the first time. The page starts a new program for another model.
const ModelFolder& real_model(const std::string& folder);

}  // namespace clearhead::web
