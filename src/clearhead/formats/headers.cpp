#include "clearhead/formats/headers.hpp"

#include <algorithm>
#include <string>

#include "clearhead/text/lines.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::detail {
namespace {

Lines words_of(std::string_view cell) {
    std::string text = lowercase(normalise(visible(cell)));
    const auto separates = [](char c) {
        return std::string_view("_-():").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(text, separates, ' ');
    return split_words(text);
}

/// By its beginning, because German joins words and many languages add endings.
Side side_of(const std::string& word) {
    static const Lines sources = split_words(
        "source src origin origen input quell ausgang eingabe fuente sorgente исходн оригинал "
        "prompt question "
        "原文");
    static const Lines targets = split_words(
        "target tgt trg translat output reference ziel übersetz uebersetz ausgabe cible traduc "
        "traduz completion answer response "
        "traduç destino перевод 译文 訳文");
    const auto begins = [&](const std::string& stem) { return word.starts_with(stem); };
    if (std::ranges::any_of(sources, begins)) {
        return Side::source;
    }
    return std::ranges::any_of(targets, begins) ? Side::target : Side::unknown;
}

}  // namespace

bool is_label(std::string_view cell) {
    static const Lines labels = split_words(
        "text texte texto текст sentence satz phrase language langue sprache "
        "de en fr es it pt nl ru zh deu ger eng fra spa ita por nld rus cmn jpn "
        "german english french spanish italian portuguese dutch russian chinese japanese "
        "deutsch englisch français español");
    const auto is_name = [](const std::string& word) {
        const bool ends_sentence = word.find_first_of(".!?") != std::string::npos;
        return std::ranges::find(labels, word) != labels.end() ||
               (side_of(word) != Side::unknown && !ends_sentence);
    };
    return std::ranges::all_of(words_of(cell), is_name);
}

Side side_named(std::string_view cell) {
    const Lines words = words_of(cell);
    if (words.size() <= 3 && cell.find_first_of(".!?") == std::string_view::npos) {
        for (const std::string& word : words) {
            if (side_of(word) != Side::unknown) {
                return side_of(word);
            }
        }
    }
    return Side::unknown;
}

}  // namespace clearhead::detail
