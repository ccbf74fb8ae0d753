#include "clearhead/decode/doubts.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

/// Whether a tenth of the lines, or of an even sample of them, hold several sentences.
bool are_paragraphs(const Lines& lines) {
    Size tried = 0;
    Size several = 0;
    for (Size i = 0; i < lines.size(); i += lines.size() / 2000 + 1, ++tried) {
        several += split_sentences(lines[i]).size() > 1 ? 1 : 0;
    }
    return 10 * several > tried;
}

}  // namespace

Experience widened(Experience experience, const Corpus& text, const Examples& examples) {
    for (const Example& example : examples) {
        const double ratio = static_cast<double>(example.target.size()) / example.source.size();
        experience.length_ratio = std::max(experience.length_ratio, ratio);
    }
    experience.paragraphs = are_paragraphs(text.source);
    experience.tasks.clear();  // its new pairs may ask in any way
    std::set<std::string> met;
    const auto meet = [&](const std::string& line) {
        for (const std::string& character : split_characters(normalise(line))) {
            met.insert(character);
        }
    };
    meet(std::exchange(experience.characters, ""));
    std::ranges::for_each(text.source, meet);
    std::ranges::for_each(text.target, meet);
    for (const std::string& character : met) {
        experience.characters += character + " ";  // apart, so that no accent joins its neighbour
    }
    return experience;
}

std::string unseen_character(const Experience& experience, std::string_view line) {
    for (const std::string& character : split_characters(normalise(visible(line)))) {
        if (experience.characters.find(character) == std::string::npos) {
            return experience.characters.empty() ? "" : character;
        }
    }
    return "";
}

}  // namespace clearhead
