/// @file
/// JSON records as a table: one object on each line, or one list of objects.
#pragma once

#include <string>
#include <string_view>

#include "clearhead/formats/table.hpp"

namespace clearhead {

/// Whether the text begins as such records do.
bool holds_records(std::string_view text);

/// A first row with the keys, and a row for each record. The entries of an inner object are columns
/// too, as "translation de". Lists are left out. In one long list, a row's line is its place there.
Table split_records(std::string_view text, const std::string& name);

}  // namespace clearhead
