// What can be known of a character without Unicode's tables.
#include "clearhead/platform/plain/utf8.hpp"

#include <array>
#include <bit>

namespace clearhead::detail {

Character first_character(std::string_view text) {
    const auto byte = [&](Size i) { return static_cast<unsigned char>(text[i]); };
    const auto length = static_cast<Size>(std::countl_one(byte(0)));  // 0 for ASCII
    if (length == 0) {
        return {byte(0), text.substr(0, 1)};
    }
    bool sound = length >= 2 && length <= 4 && length <= text.size();
    Code code = byte(0) & (0x7F >> length);
    for (Size i = 1; sound && i < length; ++i) {
        sound = std::countl_one(byte(i)) == 1;
        code = code * 64 + byte(i) % 64;
    }
    constexpr std::array least{0, 0, 0x80, 0x800, 0x10000};  // any less has a shorter spelling
    sound = sound && code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return {sound ? code : malformed, text.substr(0, sound ? length : 1)};
}

std::string in_utf8(Code code) {
    const Size length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    std::string bytes(length, '\0');
    for (Size i = length - 1; i > 0; --i, code /= 64) {
        bytes[i] = static_cast<char>(0x80 + code % 64);
    }
    constexpr std::array marks{0, 0, 0xC0, 0xE0, 0xF0};  // which tell the length
    bytes[0] = static_cast<char>(marks[length] + code);
    return bytes;
}

Size terminal_columns(Code code) {
    const bool east_asian =
        (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xFF01 && code <= 0xFF60);
    return east_asian || code >= 0x1F300 ? 2 : code >= 0x300 && code <= 0x36F ? 0 : 1;
}

}  // namespace clearhead::detail
