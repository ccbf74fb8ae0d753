// What all published tokenisers have round their cutting: tokens that are found whole in the text,
// and those that open and close it.
#include "clearhead/text/tokenizer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using namespace detail;
using nlohmann::json;

/// Older files do not say which kind they are.
Cutter cutter_from(const json& file, const json& settings) {
    const json& model = file.at("model");
    const std::string kind =
        TheirConfig(model).text("type", model.contains("merges")       ? "BPE"
                                        : model.at("vocab").is_array() ? "Unigram"
                                                                       : "WordPiece");
    const std::map<std::string, decltype(&unigram_cutter)> kinds{
        {"BPE", byte_level_cutter}, {"WordPiece", word_piece_cutter}, {"Unigram", unigram_cutter}};
    require(kinds.contains(kind), "Clearhead does not implement the tokeniser {}", kind);
    return kinds.at(kind)(file, settings);
}

Conventions frame_from(const json& file) {
    Conventions frame{.verbatim = true, .after = {}, .target_start = {}};
    for (const json& step : steps_of(file, "post_processor", {"TemplateProcessing", "ByteLevel"})) {
        Ids* side = &frame.before;
        for (const json& item : entry_of(step, "single")) {
            if (item.contains("Sequence")) {  // the text itself
                side = &frame.after;
                continue;
            }
            const auto name = item.at("SpecialToken").at("id").get<std::string>();
            for (const json& id : step.at("special_tokens").at(name).at("ids")) {
                side->push_back(id_from(id));
            }
        }
    }
    return frame;
}

class Published : public Tokenizer {
  public:
    Published(const json& file, const json& settings, const TheirConfig& config)
        : cutter_(cutter_from(file, settings)), conventions_(frame_from(file)) {
        for (const json& token : entry_of(file, "added_tokens")) {
            add_whole(token, !entry_of(file, "normalizer").is_null());
        }
        if (whole_.contains("[MASK]")) {
            conventions_.mask = whole_.at("[MASK]");
        }
        if (config.text("model_type", "") == "t5") {
            conventions_.target_start = config.token("decoder_start_token_id", 0, size(), 0);
        }
        const TokenId end = config.token("eos_token_id", size(), size(), size());
        conventions_.end = end < size() ? std::optional(end) : std::nullopt;
        // A table is often rounded up to a handy size, with rows that stand for nothing.
        cutter_.spellings.resize(
            std::max(size(), std::min<Size>(config.whole("vocab_size", 0), 1000000)));
    }

    Size size() const final { return cutter_.spellings.size(); }
    Conventions conventions() const override { return conventions_; }

    Ids encode(std::string_view text) const override {
        require(is_utf8(text), "the text is not valid UTF-8");
        Ids ids;
        Size done = 0;
        const auto cut_up_to = [&](Size place) {
            const Ids cut = cutter_.encode(text.substr(done, place - done));
            ids.insert(ids.end(), cut.begin(), cut.end());
        };
        for (Size place = 0; place < text.size(); place = std::max(place + 1, done)) {
            if (const auto* token = whole_at(text.substr(place))) {
                cut_up_to(place);
                ids.push_back(token->second);
                done = place + token->first.size();
            }
        }
        cut_up_to(text.size());
        return ids;
    }

    std::string spelling(TokenId id) const override {
        require(id < size(), "token {} is not in a vocabulary of {}", id, size());
        const bool frames =
            id == conventions_.target_start || std::ranges::count(framed({}), id) > 0;
        return frames ? "" : cutter_.spellings[id];
    }

    std::string decode(const Ids& ids) const override {
        std::string text;
        for (const TokenId id : ids) {
            text += spelling(id);
        }
        return repair_utf8(text.substr(cutter_.adds_space && text.starts_with(' ') ? 1 : 0));
    }

    std::string piece(TokenId id) const override {
        require(id < size(), "token {} is not in a vocabulary of {}", id, size());
        return printable(cutter_.spellings[id]);
    }

  private:
    using WholeTokens = std::map<std::string, TokenId, std::less<>>;

    void add_whole(const json& token, bool text_is_normalised) {
        for (const char* key : {"lstrip", "rstrip", "single_word"}) {
            TheirConfig(token).expect(key, false);
        }
        if (text_is_normalised) {
            TheirConfig(token).expect("normalized", false);
        }
        const auto content = token.at("content").get<std::string>();
        require(!content.empty(), "one of its added_tokens is empty");
        whole_[content] = id_from(token.at("id"));
        cutter_.spell(whole_[content], content);
    }

    /// The longest of them that the text begins with, or null.
    const WholeTokens::value_type* whole_at(std::string_view text) const {
        const WholeTokens::value_type* longest = nullptr;
        for (auto token = whole_.lower_bound(text.substr(0, 1));
             token != whole_.end() && token->first[0] == text[0]; ++token) {
            longest = text.starts_with(token->first) ? &*token : longest;
        }
        return longest;
    }

    Cutter cutter_;
    Conventions conventions_;
    WholeTokens whole_;
};

}  // namespace

std::shared_ptr<const Tokenizer> import_tokenizer(const Path& folder) {
    const Path file = folder / "tokenizer.json";
    require(
        is_taken(file),
        "{} has no tokenizer.json, which transformers writes with a tokeniser's save_pretrained()",
        folder.string());
    const json contents = read_their_json(file);
    const json settings = read_their_json(folder / "tokenizer_config.json");
    const json config = their_config(folder);
    try {
        return std::make_shared<Published>(contents, settings, TheirConfig(config));
    } catch (const json::exception& error) {
        fail("{} is damaged: {}", file.string(), error.what());
    } catch (const Error& error) {
        fail("{}: {}", file.string(), error.what());
    }
}

}  // namespace clearhead
