// BERT's tokeniser: tidy the text, cut it at spaces and round punctuation, and then cut each word.
#include <utility>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/characters.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/word_pieces.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

struct Tidying {
    bool chinese;
    bool lower_case;
    bool no_accents;

    std::string operator()(std::string_view given) const {
        static const Pattern control(R"((?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\x{FFFD}])");
        static const Pattern ideograph(
            R"([\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF})"
            R"(\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}])");
        static const Pattern few(
            R"((?s)[^\x00-\x7F]{1,256})");  // see composed() in text/unicode.cpp
        static const Pattern accent(R"(\p{Mn})");
        static const Pattern character(R"((?s).)");
        const auto nothing = [](std::string_view) { return ""; };
        std::string text = control.replaced(given, nothing);
        if (chinese) {
            text =
                ideograph.replaced(text, [](std::string_view c) { return fmt::format(" {} ", c); });
        }
        if (no_accents) {
            text = accent.replaced(few.replaced(text, in_nfd), nothing);
        }
        return lower_case ? character.replaced(text, lowercase) : text;  // so with no final sigma
    }
};

Tidying tidying_from(const json& file) {
    const std::vector<json> steps = steps_of(file, "normalizer", {"BertNormalizer"});
    require(steps.size() == 1 && steps_of(file, "pre_tokenizer", {"BertPreTokenizer"}).size() == 1,
            "Clearhead implements WordPiece only after BertNormalizer and BertPreTokenizer");
    const TheirConfig own(steps[0]);
    own.expect("clean_text", true);
    const bool lower_case = own.truth("lowercase", true);
    return {own.truth("handle_chinese_chars", true), lower_case,
            own.truth("strip_accents", lower_case)};
}

}  // namespace

Cutter word_piece_cutter(const json& file) {
    const json& model = file.at("model");
    TheirConfig(model).expect("continuing_subword_prefix", "##");
    TheirConfig(model).expect("max_input_chars_per_word", 100);
    Cutter cutter{.normalise = tidying_from(file), .adds_space = true};
    WordPiece pieces;
    for (const auto& [piece, id] : model.at("vocab").get_ref<const json::object_t&>()) {
        pieces.ids[piece] = id_from(id);
        cutter.spell(id_from(id), piece.starts_with("##") ? piece.substr(2) : " " + piece);
    }
    pieces.unknown = id_from(model.at("vocab").at(model.at("unk_token").get<std::string>()));
    cutter.unknown = pieces.unknown;
    cutter.encode = [pieces = std::move(pieces)](std::string_view text) {
        static const Pattern word(
            fmt::format("[{0}]|[^{0}{1}]+", R"(\p{P}!-/:-@\[-`{-~)", white_space));
        Ids ids;
        for (const std::string_view each : word.matches(text)) {
            const Ids cut = pieces.cut(each);
            ids.insert(ids.end(), cut.begin(), cut.end());
        }
        return ids;
    };
    return cutter;
}

}  // namespace clearhead::detail
