// Enough of Unicode to print any text, and to tokenise English, German and French.
#include "clearhead/platform/characters.hpp"

#include "clearhead/platform/plain/utf8.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

bool is_capital(Code c) {
    return (c >= 'A' && c <= 'Z') || (c >= 0xC0 && c <= 0xDE && c != U'×');
}

bool is_small(Code c) {
    return is_capital(c - 32);
}

void require_latin_1(Code code) {
    require(code >= 0 && code <= 0xFF,
            "the plain build can tokenise only the characters of Latin-1; use the default build");
}

}  // namespace

std::string_view general_category(Code code) {
    const auto among = [&](std::u32string_view list) { return list.find(code) != list.npos; };
    if (code < ' ' || (code >= 0x7F && code < 0xA0)) {
        return "Cc";
    }
    if (is_capital(code) || is_small(code) || among(U"ßÿµ")) {
        return is_capital(code) ? "Lu" : "Ll";
    }
    if (code > 0xFF || among(U"ªº")) {
        return "Lo";
    }
    return among(U"0123456789¹²³¼½¾") ? "Nd" : among(U" \u00A0") ? "Zs" : "Po";
}

bool has_two_cases(Code code) {
    return is_capital(code) || is_small(code);
}

std::string lower_case_of(Code code) {
    require_latin_1(code);
    return in_utf8(is_capital(code) ? code + 32 : code);
}

std::string in_nfc(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
        const Character next = first_character(rest);
        require(next.code != malformed, "the text is not valid UTF-8");
        require_latin_1(next.code);  // which has no accents that stand alone
        rest.remove_prefix(next.bytes.size());
    }
    return std::string(text);
}

}  // namespace clearhead::detail
