/// @file
/// The version that every stored model, tokeniser and checkpoint carries.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

#include "clearhead/platform/files.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// The newest version that this release reads. A file gets the oldest version that can hold it.
constexpr Size format_version = 3;

/// Refuses a file from a later release, or with no valid version.
void require_known_format(Size version, const Path& file);

/// Reads a JSON object and checks its "format_version".
nlohmann::ordered_json read_versioned_json(const Path& file);

namespace detail {
/// Refuses many keys or deep nesting, which our files never have: the parser's time grows with the
/// square of the one, and its use of the stack with the other. `file` is for the error.
nlohmann::ordered_json parse_simple_json(std::string_view text, const Path& file);
}  // namespace detail

}  // namespace clearhead
