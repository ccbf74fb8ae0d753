// What all published tokenisers have round their cutting: tokens that are found whole in the text,
// and those that open and close it.
#include "clearhead/text/tokenizer.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/import/tokenizer_files.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using namespace detail;
using nlohmann::json;

Cutter cutter_from(const json& file) {
    const std::string kind = model_kind(file);
    const std::map<std::string, decltype(&unigram_cutter)> kinds{
        {"BPE", byte_level_cutter}, {"WordPiece", word_piece_cutter}, {"Unigram", unigram_cutter}};
    require(kinds.contains(kind), "Clearhead does not implement the tokeniser {}", kind);
    return kinds.at(kind)(file);
}

Conventions frame_from(const json& file) {
    Conventions frame{.verbatim = true, .after = {}, .target_start = {}};
    for (const json& step :
         steps_of(file, "post_processor", {"TemplateProcessing", "BertProcessing", "ByteLevel"})) {
        if (step.at("type") == "BertProcessing") {
            frame.before.push_back(id_from(step.at("cls").at(1)));
            frame.after.push_back(id_from(step.at("sep").at(1)));
        }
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

/// Tokens that are looked for in a text before the rest of it is cut.
class WholeTokens {
  public:
    void add(const std::string& content, TokenId id) {
        require(!content.empty(), "one of its added_tokens is empty");
        ids_[content] = id;
    }

    /// The ids of those in the text, and whatever `cut` makes of the stretches between them.
    Ids split(std::string_view text, const std::function<Ids(std::string_view)>& cut) const {
        Ids ids;
        Size done = 0;
        const auto cut_up_to = [&](Size place) {
            const Ids between = cut(text.substr(done, place - done));
            ids.insert(ids.end(), between.begin(), between.end());
        };
        for (Size place = 0; place < text.size(); place = std::max(place + 1, done)) {
            if (const auto* token = longest_at(text.substr(place))) {
                cut_up_to(place);
                ids.push_back(token->second);
                done = place + token->first.size();
            }
        }
        cut_up_to(text.size());
        return ids;
    }

  private:
    using Table = std::map<std::string, TokenId, std::less<>>;

    /// The longest of them that the text begins with, or null.
    const Table::value_type* longest_at(std::string_view text) const {
        const Table::value_type* longest = nullptr;
        for (auto token = ids_.lower_bound(text.substr(0, 1));
             token != ids_.end() && token->first[0] == text[0]; ++token) {
            longest = text.starts_with(token->first) ? &*token : longest;
        }
        return longest;
    }

    Table ids_;
};

/// Some added tokens are found in the text as it is given, and some once it has been normalised.
struct AddedTokens {
    WholeTokens as_given;
    WholeTokens normalised;
};

class Published : public Tokenizer {
  public:
    Published(const json& file, const TheirConfig& config)
        : cutter_(cutter_from(file)), conventions_(frame_from(file)) {
        for (const json& token : entry_of(file, "added_tokens")) {
            add_whole(token, model_kind(file) == "WordPiece");
        }
        conventions_.unknown = cutter_.unknown;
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

    Ids encode(std::string_view text) const override { return encode_with(ordinary_, text); }
    Ids read_raw(std::string_view text) const override { return encode_with(all_, text); }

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
    void add_whole(const json& token, bool is_word) {
        const TheirConfig own(token);
        for (const char* key : {"lstrip", "rstrip", "single_word"}) {
            own.expect(key, false);
        }
        const auto content = token.at("content").get<std::string>();
        const TokenId id = id_from(token.at("id"));
        const bool special = own.truth("special", false);
        const bool normalised = own.truth("normalized", !special);
        const auto add_to = [&](AddedTokens& tokens) {
            (normalised ? tokens.normalised : tokens.as_given)
                .add(normalised ? normal(content) : content, id);
        };
        add_to(all_);
        if (!special) {
            add_to(ordinary_);
        }
        cutter_.spell(id, is_word && !special ? " " + content : content);
        conventions_.mask = content == "[MASK]" ? id : conventions_.mask;
    }

    std::string normal(std::string_view text) const {
        return cutter_.normalise ? cutter_.normalise(text) : std::string(text);
    }

    Ids encode_with(const AddedTokens& tokens, std::string_view text) const {
        require(is_utf8(text), "the text is not valid UTF-8");
        return tokens.as_given.split(text, [&](std::string_view between) {
            return tokens.normalised.split(normal(between), cutter_.encode);
        });
    }

    Cutter cutter_;
    Conventions conventions_;
    AddedTokens all_;
    AddedTokens ordinary_;  // those that are not special
};

}  // namespace

std::shared_ptr<const Tokenizer> import_tokenizer(const Path& folder, Edition edition) {
    const Path file = folder / "tokenizer.json";
    require(
        is_taken(file),
        "{} has no tokenizer.json, which transformers writes with a tokeniser's save_pretrained()",
        folder.string());
    TokenizerFiles files(folder);
    try {
        files.combine(edition);
        return std::make_shared<Published>(files.file, TheirConfig(files.config));
    } catch (const json::exception& error) {
        fail("{} is damaged: {}", file.string(), error.what());
    } catch (const Error& error) {
        fail("{}: {}", file.string(), error.what());
    }
}

}  // namespace clearhead
