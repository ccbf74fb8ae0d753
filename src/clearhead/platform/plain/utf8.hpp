/// @file
/// Writing UTF-8, for the platforms that have no library for it.
#pragma once

#include "clearhead/platform/characters.hpp"

namespace clearhead::detail {

std::string in_utf8(Code code);  ///< The character's bytes.

}  // namespace clearhead::detail
