// GPT-2's tokeniser and its relatives. They replay merges as chapter 15 does, but a token may be
// the result of several, so a merge has a rank as well as an id.
#include <map>
#include <unordered_map>
#include <utility>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/characters.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

/// Their files spell a byte that prints as itself. The others, in order, borrow the characters from
/// number 256 on, which is why a space is Ġ.
std::string bytes_of(std::string_view spelt) {
    static const std::vector<std::optional<char>> bytes = [] {
        std::vector<std::optional<char>> all(256);
        for (Size byte = 0; byte < 256; ++byte) {
            const bool prints = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
            (prints ? all[byte] : all.emplace_back()) = static_cast<char>(byte);
        }
        return all;
    }();
    std::string text;
    while (!spelt.empty()) {
        const Character c = first_character(spelt);
        const std::optional<char> byte =
            static_cast<Size>(c.code) < bytes.size() ? bytes[c.code] : std::nullopt;
        text += byte ? std::string_view(&*byte, 1) : c.bytes;
        spelt.remove_prefix(c.bytes.size());
    }
    return text;
}

/// Turns a chunk into ids.
class RankedMerges {
  public:
    RankedMerges(const json& model, Cutter& cutter)
        : whole_first_(TheirConfig(model).truth("ignore_merges", false)) {
        for (const auto& [piece, id] : model.at("vocab").get_ref<const json::object_t&>()) {
            cutter.spell(id_from(id), bytes_of(piece));
            ids_[cutter.spellings[id_from(id)]] = id_from(id);
        }
        for (int byte = 0; byte < 256 && !entry_of(model, "unk_token").is_null(); ++byte) {
            id_of(std::string(1, static_cast<char>(byte)));
        }
        for (const json& merge :
             model.at("merges").get_ref<const json::array_t&>()) {  // "a b", or ["a", "b"]
            const auto both = merge.is_string() ? merge.get<std::string>()
                                                : merge.at(0).get<std::string>() + " " +
                                                      merge.at(1).get<std::string>();
            const std::string left = bytes_of(both.substr(0, both.find(' ')));
            const std::string right = bytes_of(both.substr(both.find(' ') + 1));
            const Ranked ranked{merges_.size(), id_of(left + right)};
            require(merges_.emplace(TokenPair{id_of(left), id_of(right)}, ranked).second,
                    "merge {} is there twice", ranked.rank + 1);
        }
    }

    void append_chunk(Ids& ids, std::string_view chunk) const {
        if (const auto whole = whole_first_ ? ids_.find(std::string(chunk)) : ids_.end();
            whole != ids_.end()) {
            ids.push_back(whole->second);
            return;
        }
        Ids bytes;
        for (const char byte : chunk) {
            if (const auto known = ids_.find({byte});
                known != ids_.end()) {  // some lack control characters
                bytes.push_back(known->second);
            }
        }
        const Size part = bytes.size() > longest_chunk ? longest_piece : longest_chunk;
        for (Size first = 0; first < bytes.size(); first += part) {
            std::ranges::copy(
                merged(Ids(&bytes[first], &bytes[first] + std::min(part, bytes.size() - first))),
                std::back_inserter(ids));
        }
    }

  private:
    struct Ranked {
        Size rank = ~Size{0};  // for two tokens that do not merge
        TokenId id = 0;
    };

    TokenId id_of(const std::string& bytes) const {
        const auto found = ids_.find(bytes);
        if (found == ids_.end()) {
            fail("its vocabulary lacks {}", printable(bytes));
        }
        return found->second;
    }

    /// Makes the leftmost merge of the lowest rank, until none is left.
    Ids merged(Ids tokens) const {
        const auto merge_at = [&](Size i) {
            const auto found =
                i + 1 < tokens.size() ? merges_.find({tokens[i], tokens[i + 1]}) : merges_.end();
            return found == merges_.end() ? Ranked{} : found->second;
        };
        std::vector<Ranked> next(tokens.size());
        for (Size i = 0; i < tokens.size(); ++i) {
            next[i] = merge_at(i);
        }
        for (;;) {
            const auto best = std::ranges::min_element(next, {}, &Ranked::rank);
            if (best->rank == Ranked{}.rank) {
                return tokens;
            }
            const std::ptrdiff_t i = best - next.begin();
            tokens[i] = best->id;
            tokens.erase(tokens.begin() + i + 1);
            next.erase(best + 1);
            next[i] = merge_at(i);
            if (i > 0) {
                next[i - 1] = merge_at(i - 1);
            }
        }
    }

    bool whole_first_;  // whether a chunk that is a token needs no merges
    std::unordered_map<std::string, TokenId> ids_;
    std::unordered_map<TokenPair, Ranked, HashPair> merges_;
};

/// Qwen's and Llama 3's patterns differ only in how many digits they keep together.
Pattern split_pattern(const json& step) {
    TheirConfig(step).expect("behavior", "Isolated");
    TheirConfig(step).expect("invert", false);
    const auto pattern = [](const char* digits, std::string_view space,
                            std::string_view in_brackets, std::string_view other) {
        return fmt::format(
            R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|\p{{N}}{0}| ?[^{2}\p{{L}}\p{{N}}]+[\r\n]*|{1}*[\r\n]+|{1}+(?!{3})|{1}+)",
            digits, space, in_brackets, other);
    };
    for (const char* digits : {"", "{1,3}"}) {
        if (entry_of(entry_of(step, "pattern"), "Regex") ==
            pattern(digits, R"(\s)", R"(\s)", R"(\S)")) {
            return Pattern(pattern(digits, fmt::format("[{}]", white_space), white_space,
                                   fmt::format("[^{}]", white_space)));
        }
    }
    fail("Clearhead does not implement the pattern of its pre_tokenizer Split");
}

/// What cuts a text into chunks: each pattern cuts the chunks of the one before.
std::vector<Pattern> patterns_from(const json& file) {
    std::vector<Pattern> patterns;
    const std::vector<json> steps =
        steps_of(file, "pre_tokenizer", {"ByteLevel", "Digits", "Split"});
    require(!steps.empty() && steps.back().at("type") == "ByteLevel",
            "Clearhead implements BPE only on bytes, with the pre_tokenizer ByteLevel");
    for (const json& step : steps) {
        TheirConfig(step).expect("add_prefix_space", false);
        if (step.at("type") == "Split") {
            patterns.push_back(split_pattern(step));
        } else if (step.at("type") == "Digits") {
            patterns.emplace_back(step.value("individual_digits", false) ? R"(\p{N}|\P{N}+)"
                                                                         : R"(\p{N}+|\P{N}+)");
        } else if (steps.front().at("type") != "Split" || step.value("use_regex", true)) {
            TheirConfig(step).expect("use_regex", true);
            patterns.emplace_back(fmt::format(
                R"('(?:[stmd]|re|ve|ll)| ?\p{{L}}+| ?\p{{N}}+| ?[^{0}\p{{L}}\p{{N}}]+|[{0}]+(?![^{0}])|[{0}]+)",
                white_space));
        }
    }
    return patterns;
}

std::vector<std::string_view> chunks_of(std::string_view text,
                                        const std::vector<Pattern>& patterns) {
    std::vector<std::string_view> chunks{text};
    for (const Pattern& pattern : patterns) {
        for (const std::string_view chunk : std::exchange(chunks, {})) {
            const std::vector<std::string_view> parts = pattern.matches(chunk);
            chunks.insert(chunks.end(), parts.begin(), parts.end());
        }
    }
    return chunks;
}

}  // namespace

Cutter byte_level_cutter(const json& file) {
    const json& model = file.at("model");
    TheirConfig(model).expect("byte_fallback", false);
    TheirConfig(model).expect("dropout", 0);
    TheirConfig(model).expect("continuing_subword_prefix", "");
    TheirConfig(model).expect("end_of_word_suffix", "");
    std::vector<Pattern> patterns = patterns_from(file);
    Cutter cutter;
    if (!steps_of(file, "normalizer", {"NFC"}).empty()) {
        cutter.normalise = in_nfc;
    }
    const auto merges = std::make_shared<const RankedMerges>(model, cutter);
    cutter.encode = [patterns = std::move(patterns), merges](std::string_view text) {
        Ids ids;
        for (const std::string_view chunk : chunks_of(text, patterns)) {
            merges->append_chunk(ids, chunk);
        }
        return ids;
    };
    return cutter;
}

}  // namespace clearhead::detail
