/// @file
/// JSON records with all that they hold, lists included.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace clearhead::detail {

/// Is given a JSON object, and its place, as "FILE, line 3".
using UseRecord = std::function<void(const nlohmann::json& record, const std::string& place)>;

/// Hands on each object of a text that holds_records(). Bad JSON is an error that gives its line.
void for_each_record(const std::string& text, const std::string& name, const UseRecord& use);

}  // namespace clearhead::detail
