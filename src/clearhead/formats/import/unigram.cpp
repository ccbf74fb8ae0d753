// T5's tokeniser: replace odd characters, put ▁ before each word, and cut it in the likeliest way.
#include <cmath>
#include <functional>
#include <utility>

#include "clearhead/formats/import/character_map.hpp"
#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/word_pieces.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

using Step = std::function<std::string(std::string_view)>;

Step replacing(const std::string& pattern, const std::string& content) {
    return [found = Pattern(pattern), content](std::string_view text) {
        return found.replaced(text, [&](std::string_view) { return content; });
    };
}

Step normaliser_from(const json& file) {
    std::vector<Step> steps;
    for (const json& step : steps_of(file, "normalizer", {"Precompiled", "Replace", "Strip"})) {
        const TheirConfig own(step);
        if (step.at("type") == "Precompiled") {
            steps.emplace_back(CharacterMap(step.at("precompiled_charsmap").get<std::string>()));
        } else if (step.at("type") == "Replace") {
            own.expect("pattern", {{"Regex", " {2,}"}});
            steps.push_back(replacing(" {2,}", own.text("content", "")));
        }
        if (own.truth("strip_left", false)) {
            steps.push_back(replacing(fmt::format(R"(\A[{}]+)", white_space), ""));
        }
        if (own.truth("strip_right", false)) {
            steps.push_back(replacing(fmt::format(R"((?<![{0}])[{0}]++\z)", white_space), ""));
        }
    }
    if (steps.empty()) {
        return {};
    }
    return [steps](std::string_view given) {
        std::string text(given);
        for (const Step& step : steps) {
            text = step(text);
        }
        return text;
    };
}

/// Cuts a text into words, of which each but perhaps the first begins with ▁.
struct Metaspace {
    explicit Metaspace(const json& file) {
        const std::vector<json> steps =
            steps_of(file, "pre_tokenizer", {"WhitespaceSplit", "Metaspace"});
        at_white_space = steps.size() == 2 && steps[0].at("type") == "WhitespaceSplit";
        require((steps.size() == 1 || at_white_space) && steps.back().at("type") == "Metaspace",
                "Clearhead implements Unigram only after the pre_tokenizer Metaspace");
        const TheirConfig own(steps.back());
        own.expect("replacement", "▁");
        own.expect("split", true);
        const std::string scheme = own.text("prepend_scheme", "always");
        require(scheme == "always" || scheme == "never",
                "Clearhead does not implement prepend_scheme = {}", scheme);
        prepends = scheme == "always" && own.truth("add_prefix_space", true);
    }

    std::vector<std::string> words(std::string_view text) const {
        static const Pattern stretch(fmt::format("[^{}]+", white_space));
        static const Pattern word("[▁ ][^▁ ]*|[^▁ ]+");
        std::vector<std::string> all;
        for (const std::string_view part :
             at_white_space ? stretch.matches(text) : std::vector{text}) {
            for (std::string_view each : word.matches(part)) {
                const bool spaced = each.starts_with(' ');
                each.remove_prefix(spaced ? 1 : 0);
                const bool gets_mark = spaced || (prepends && !each.starts_with("▁"));
                all.push_back(fmt::format("{}{}", gets_mark ? "▁" : "", each));
            }
        }
        return all;
    }

    bool at_white_space;  // or else a line break is a character like any other
    bool prepends;
};

}  // namespace

Cutter unigram_cutter(const json& file) {
    static const Pattern mark("▁");
    const json& model = file.at("model");
    TheirConfig(model).expect("byte_fallback", false);
    const Metaspace metaspace(file);
    Unigram unigram{.unknown = id_from(model.at("unk_id"))};
    Cutter cutter{.normalise = normaliser_from(file),
                  .unknown = unigram.unknown,
                  .adds_space = metaspace.prepends};
    for (const json& entry : model.at("vocab").get_ref<const json::array_t&>()) {
        const auto piece = entry.at(0).get<std::string>();
        require(piece.size() <= 256 && std::abs(entry.at(1).get<double>()) < 1e9,
                "its piece number {} is too long or too unlikely", unigram.scores.size());
        cutter.spell(unigram.scores.size(),
                     mark.replaced(piece, [](std::string_view) { return " "; }));
        unigram.add(piece, entry.at(1).get<double>());
    }
    require(unigram.unknown < unigram.scores.size(), "its unk_id is not in its vocabulary");
    for (const json& token : entry_of(file, "added_tokens")) {
        if (token.value("special", false)) {  // or ordinary text could be cut into one
            unigram.ids.erase(token.at("content").get<std::string>());
        }
    }
    cutter.encode = [metaspace, unigram = std::move(unigram)](std::string_view text) {
        Ids ids;
        for (const std::string& word : metaspace.words(text)) {
            const Ids cut = unigram.cut(word);
            ids.insert(ids.end(), cut.begin(), cut.end());
        }
        return ids;
    };
    return cutter;
}

}  // namespace clearhead::detail
