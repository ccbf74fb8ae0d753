#include "clearhead/text/sentences.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "clearhead/platform/characters.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

bool is_among(const std::string& word, const Lines& words) {
    return std::ranges::find(words, word) != words.end();
}

/// Whether a full stop after this word may belong to the word, as in "Dr.", "z.B." and "3.".
bool may_be_abbreviation(const std::string& stem) {
    static const Lines usual = split_words(
        "mr mrs ms dr prof st mt jr sr no vs etc inc ltd co fig approx dept ave mme mlle "
        "hr fr nr str bzw usw inkl exkl evtl ggf vgl ca abb abs bsp bspw sog mio mrd tel max min");
    return split_characters(stem).size() == 1 || is_among(lowercase(stem), usual) ||
           stem.find_first_of(".0123456789") != stem.npos;
}

/// Words that seldom have a capital, unless they open a sentence.
bool is_usual_opening(const std::string& word) {
    static const Lines usual = split_words(
        "A An The It He She They We You There This That These In On "
        "Ein Eine Einer Der Die Das Es Er Sie Ich Wir Im Auf Dann Zwei "
        "Un Une Le La Les Il Elle Ils Elles Je Nous");
    return is_among(word, usual);
}

/// The word from its first letter or digit on.
std::string_view without_opening_marks(std::string_view word) {
    while (!word.empty()) {
        const detail::Character first = detail::first_character(word);
        const char category = detail::general_category(first.code)[0];
        if (category == 'L' || category == 'N') {
            break;
        }
        word.remove_prefix(first.bytes.size());
    }
    return word;
}

bool remove_closing_mark(std::string& word) {
    for (const std::string_view mark : {"\"", "'", "“", "”", "‘", "’", "»", "«", ")"}) {
        if (word.ends_with(mark)) {
            word.erase(word.rfind(mark));
            return true;
        }
    }
    return false;
}

/// Where the line has no capitals at all, a small letter may open a sentence too.
bool ends_sentence(std::string word, const std::string& next, bool has_capitals) {
    const bool quoted = remove_closing_mark(word);
    const std::string opening(without_opening_marks(next));
    const bool stops = word.find_last_of(".!?") == word.size() - 1 && !word.empty();
    if (!(stops || word.ends_with("…")) || opening.empty() || next.starts_with('&')) {
        return false;  // tokenised text spells a closing quotation mark as &quot;
    }
    const std::string stem(without_opening_marks(word.substr(0, word.size() - (stops ? 1 : 0))));
    if (quoted || !stops || (word.ends_with('.') && may_be_abbreviation(stem))) {
        return is_usual_opening(opening);
    }
    return !has_capitals || detail::general_category(detail::first_character(opening).code) != "Ll";
}

/// The length of the first sentence, if it ends in a script that needs no space or capital after.
Size up_to_other_stop(std::string_view text) {
    constexpr std::array<std::string_view, 5> stops{"。", "！", "？", "।", "؟"};
    for (Size end = 1; end < text.size(); ++end) {
        const auto ends_here = [&](auto stop) { return text.substr(0, end).ends_with(stop); };
        if (std::ranges::any_of(stops, ends_here)) {
            return text.size() - without_opening_marks(text.substr(end)).size();
        }
    }
    return text.size();
}

}  // namespace

Lines split_sentences(std::string_view line) {
    const std::string text = normalise(visible(line));
    const bool has_capitals = text != lowercase(text);
    Lines sentences;
    for (std::string_view rest = text; !rest.empty();) {
        const Size length = up_to_other_stop(rest);
        const Lines words = split_words(rest.substr(0, length));
        for (Size i = 0; i < words.size(); ++i) {
            if (i == 0 || ends_sentence(words[i - 1], words[i], has_capitals)) {
                sentences.push_back(words[i]);
            } else {
                sentences.back() += " " + words[i];
            }
        }
        rest.remove_prefix(length);
    }
    return sentences;
}

}  // namespace clearhead
