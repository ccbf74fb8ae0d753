// Unicode's tables, from the browser. characters.js looks things up in them.
#include "clearhead/platform/characters.hpp"

#include <array>
#include <unordered_map>

#include "clearhead/platform/plain/utf8.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {

extern "C" {
void browser_category(Code code, char* name);
Code browser_lower_case(Code code);
Code browser_upper_case(Code code);
/// Returns the size of the result, and writes it unless `result` is null.
Size browser_normalise(const char* bytes, Size size, bool composed, char* result);
}

namespace {

std::string in_normal_form(std::string_view text, bool composed) {
    for (std::string_view rest = text; !rest.empty();) {
        const Character next = first_character(rest);
        require(next.code != malformed, "the text is not valid UTF-8");
        rest.remove_prefix(next.bytes.size());
    }
    std::string result(browser_normalise(text.data(), text.size(), composed, nullptr), '\0');
    browser_normalise(text.data(), text.size(), composed, result.data());
    return result;
}

}  // namespace

std::string_view general_category(Code code) {
    static std::unordered_map<Code, std::array<char, 3>> known;  // since asking is slow
    const auto [entry, is_new] = known.try_emplace(code);
    if (is_new) {
        browser_category(code == malformed ? 0xFFFF : code, entry->second.data());  // unassigned
    }
    return {entry->second.data(), 2};
}

bool has_two_cases(Code code) {
    return code != malformed && browser_lower_case(code) != browser_upper_case(code);
}

std::string lower_case_of(Code code) {
    return in_utf8(browser_lower_case(code));
}

std::string in_nfc(std::string_view text) {
    return in_normal_form(text, true);
}

std::string in_nfd(std::string_view text) {
    return in_normal_form(text, false);
}

}  // namespace clearhead::detail
