#include "clearhead/formats/whole_records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

/// Reads one JSON value, which is a record or a list of them, and keeps none of it.
void read_value(const std::string& text, const std::string& name, Size line, const UseRecord& use) {
    const int record_depth = text[text.find_first_not_of(" \t\r\n")] == '[' ? 1 : 0;
    std::istringstream stream(text);
    auto counted = text.begin();
    const auto here = [&] {  // the parser has read up to the end of the part that it reports
        const auto end = text.begin() + stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        line += std::count(std::exchange(counted, end), end, '\n');
        return fmt::format("{}, line {}", name, line);
    };
    std::string place;
    Size records = 0;
    const auto watch = [&](int depth, json::parse_event_t event, const json& value) {
        if (depth > 32) {  // copying uses the stack
            fail("{}: the record has too many levels", place);
        }
        if (depth != record_depth) {
            return true;
        }
        if (event == json::parse_event_t::object_end) {
            use(value, place);
            return false;
        }
        place = here() + (record_depth > 0 ? fmt::format(" (record {})", ++records) : "");
        require(event == json::parse_event_t::object_start, "{}: a record must be a JSON object",
                place);
        return true;
    };
    try {
        std::ignore = json::parse(stream, watch);
    } catch (const json::exception&) {
        fail("{}: not valid JSON{}", here(),
             record_depth > 0 ? "" : "; each line should hold one whole record");
    }
}

}  // namespace

void for_each_record(const std::string& text, const std::string& name, const UseRecord& use) {
    if (text[text.find_first_not_of(" \t\r\n")] == '[') {
        read_value(text, name, 1, use);
        return;
    }
    std::istringstream lines(text);
    std::string record;
    for (Size line = 1; std::getline(lines, record); ++line) {
        if (const Size first = record.find_first_not_of(" \t\r"); first != std::string::npos) {
            require(record[first] == '{', "{}, line {}: a record must be a JSON object", name,
                    line);
            read_value(record, name, line, use);
        }
    }
}

}  // namespace clearhead::detail
