#include "clearhead/text/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "clearhead/platform/characters.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead {

namespace {

using detail::Character;
using detail::general_category;
using detail::malformed;

std::vector<Character> characters(std::string_view text) {
    std::vector<Character> all;
    all.reserve(text.size());
    while (!text.empty()) {
        all.push_back(detail::first_character(text));
        text.remove_prefix(all.back().bytes.size());
    }
    return all;
}

/// The first letter of Unicode's general category: L(etter), M(ark), N(umber), Z for spaces, …
char category(const Character& c) {
    return c.code == malformed ? 'C' : general_category(c.code)[0];
}

bool is_space(const Character& c) {
    const bool control = (c.code >= '\t' && c.code <= '\r') || (c.code >= 0x1C && c.code <= 0x1F);
    return control || c.code == 0x85 || category(c) == 'Z';
}

/// Putting a letter's accents in order takes time that grows with the square of their number, so a
/// pile that no language has is composed a part at a time.
std::string composed(std::string_view text) {
    constexpr Size most_marks = 256;
    std::string result;
    Size bytes = 0;
    Size marks = 0;
    for (const Character& c : characters(text)) {
        bytes += c.bytes.size();
        marks = c.bytes.size() > 1 && category(c) == 'M' ? marks + 1 : 0;
        if (marks == most_marks) {
            result += detail::in_nfc(text.substr(0, bytes));
            text.remove_prefix(bytes);
            bytes = marks = 0;
        }
    }
    return result + detail::in_nfc(text);
}

/// Letters, and the few other characters that have two cases, such as Roman numerals.
bool is_cased(const Character& c) {
    const std::string_view kind = general_category(c.code);
    return kind == "Lu" || kind == "Ll" || kind == "Lt" || detail::has_two_cases(c.code);
}

/// Accents, invisible marks, and the punctuation that can stand within a word.
bool is_ignored_for_case(const Character& c) {
    constexpr std::u32string_view within_words = U"'.:·‘’";
    const std::string_view kind = general_category(c.code);
    return kind == "Mn" || kind == "Me" || kind == "Cf" || kind == "Lm" || kind == "Sk" ||
           within_words.find(c.code) != std::u32string_view::npos;
}

template <typename Iterator>
bool letter_comes_next(Iterator first, Iterator last) {
    const auto next = std::find_if_not(first, last, is_ignored_for_case);
    return next != last && is_cased(*next);
}

/// Unicode's "default ignorable" characters that never change a spelling, and the controls.
bool is_invisible(const Character& c) {
    constexpr std::array<std::array<int, 2>, 15> ranges{{{0x00, 0x1F},
                                                         {0x7F, 0x9F},
                                                         {0xAD, 0xAD},
                                                         {0x34F, 0x34F},
                                                         {0x61C, 0x61C},
                                                         {0x200B, 0x200B},
                                                         {0x200E, 0x200F},
                                                         {0x202A, 0x202E},
                                                         {0x2060, 0x206F},
                                                         {0x3164, 0x3164},
                                                         {0xFEFF, 0xFEFF},
                                                         {0xFFA0, 0xFFA0},
                                                         {0xFFF0, 0xFFFB},
                                                         {0x1D173, 0x1D17A},
                                                         {0xE0001, 0xE0001}}};
    const auto holds = [&](const auto& range) { return range[0] <= c.code && c.code <= range[1]; };
    return std::ranges::any_of(ranges, holds) && !is_space(c);
}

/// Between Latin letters, a joiner or non-joiner only asks for a ligature or forbids one.
bool is_idle_joiner(const std::vector<Character>& all, Size i) {
    const auto latin = [&](Size j) { return j >= all.size() || all[j].code < 0x250; };
    return (all[i].code == 0x200C || all[i].code == 0x200D) && (i == 0 || latin(i - 1)) &&
           latin(i + 1);
}

}  // namespace

bool is_utf8(std::string_view bytes) {
    while (!bytes.empty()) {  // with no list of characters, since a line may be a whole book
        const Character c = detail::first_character(bytes);
        if (c.code == malformed) {
            return false;
        }
        bytes.remove_prefix(c.bytes.size());
    }
    return true;
}

std::string repair_utf8(std::string_view bytes) {
    std::string text;
    for (const Character& c : characters(bytes)) {
        text += c.code == malformed ? "\uFFFD" : c.bytes;
    }
    return text;
}

Size whole_characters(std::string_view bytes) {
    for (Size back = 1; back <= std::min<Size>(bytes.size(), 3); ++back) {
        // A first byte begins with as many 1 bits as its character has bytes, and any other with 1.
        const auto ones = static_cast<Size>(
            std::countl_one(static_cast<unsigned char>(bytes[bytes.size() - back])));
        if (ones != 1) {
            return ones > back ? bytes.size() - back : bytes.size();
        }
    }
    return bytes.size();
}

std::string normalise(std::string_view text) {
    std::string result;
    for (const std::string& word : split_words(composed(text))) {
        result += result.empty() ? word : " " + word;
    }
    return result;
}

std::string visible(std::string_view text) {
    const std::vector<Character> all = characters(text);
    std::string result;
    for (Size i = 0; i < all.size(); ++i) {
        if (!is_invisible(all[i]) && !is_idle_joiner(all, i)) {
            result += all[i].bytes;
        }
    }
    return result;
}

std::vector<std::string> split_characters(std::string_view text) {
    std::vector<std::string> all;
    for (const Character& c : characters(text)) {
        if (!is_space(c)) {
            all.emplace_back(c.bytes);
        }
    }
    return all;
}

std::string plain_spaces(std::string_view text) {
    std::string result;
    for (const Character& c : characters(text)) {
        result += c.bytes.size() > 1 && is_space(c) ? " " : c.bytes;
    }
    return result;
}

std::vector<std::string> split_words(std::string_view text) {
    std::vector<std::string> words;
    bool after_space = true;
    for (const Character& c : characters(text)) {
        const bool space = is_space(c);
        if (!space && after_space) {
            words.emplace_back();
        }
        if (!space) {
            words.back() += c.bytes;
        }
        after_space = space;
    }
    return words;
}

std::vector<std::string> split_chunks(std::string_view text) {
    std::vector<std::string> chunks;
    for (const std::string& word : split_words(composed(text))) {
        chunks.emplace_back(" ");
        char current = 0;
        for (const Character& c : characters(word)) {
            const char own = category(c);
            const char kind = own == 'M' ? current : own == 'L' || own == 'N' ? own : 'P';
            if (current != 0 && kind != current) {
                chunks.emplace_back();
            }
            chunks.back() += c.bytes;
            current = kind;
        }
    }
    return chunks;
}

std::string plain_widths(std::string_view text) {
    std::string plain;
    for (const Character& c : characters(text)) {
        if (const auto code = static_cast<char32_t>(c.code); code >= U'！' && code <= U'～') {
            plain += static_cast<char>(code - U'！' + U'!');
        } else {
            plain += c.bytes;
        }
    }
    return plain;
}

std::string lowercase(std::string_view text) {
    const std::vector<Character> all = characters(text);
    std::string lower;
    for (auto c = all.begin(); c != all.end(); ++c) {
        if (c->code == malformed) {
            lower += c->bytes;
        } else if (c->code == U'İ') {
            lower += "i\u0307";  // the only letter that becomes two
        } else if (c->code == U'Σ' && letter_comes_next(std::reverse_iterator(c), all.rend()) &&
                   !letter_comes_next(c + 1, all.end())) {
            lower += "ς";  // sigma has its own form at the end of a word
        } else {
            lower += detail::lower_case_of(c->code);
        }
    }
    return lower;
}

std::string printable(std::string_view bytes) {
    std::string text;
    for (const Character& c : characters(bytes)) {
        if (c.code == ' ') {
            text += "▁";
        } else if (category(c) == 'C' || is_space(c) || c.code == U'▁') {
            for (const char byte : c.bytes) {
                text += fmt::format("<0x{:02X}>", static_cast<unsigned char>(byte));
            }
        } else {
            text += c.bytes;
        }
    }
    return text;
}

}  // namespace clearhead
