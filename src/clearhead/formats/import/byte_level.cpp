// GPT-2's tokeniser, which is chapter 15's BPE under other ids.
#include <map>
#include <unordered_map>
#include <utility>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/pattern.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/platform/characters.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/bpe.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

/// Their files spell a byte that prints as itself. The others, in order, borrow the characters from
/// number 256 on, which is why a space is Ġ.
std::string bytes_of(std::string_view spelt) {
    static const std::map<Code, char> bytes = [] {
        std::map<Code, char> all;
        Code spare = 256;
        for (Code byte = 0; byte < 256; ++byte) {
            const bool prints = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
            all[prints ? byte : spare++] = static_cast<char>(byte);
        }
        return all;
    }();
    std::string text;
    while (!spelt.empty()) {
        const Character c = first_character(spelt);
        text += bytes.contains(c.code) ? std::string(1, bytes.at(c.code)) : std::string(c.bytes);
        spelt.remove_prefix(c.bytes.size());
    }
    return text;
}

Bpe merges_from(const json& list) {
    std::unordered_map<std::string, TokenId> ours;
    for (int byte = 0; byte < 256; ++byte) {
        const std::string text(1, static_cast<char>(byte));
        ours[text] = byte_tokens(text)[0];
    }
    std::vector<Merge> merges;
    for (const json& merge : list.get_ref<const json::array_t&>()) {  // "a b", or ["a", "b"]
        const auto both = merge.is_string() ? merge.get<std::string>()
                                            : merge.at(0).get<std::string>() + " " +
                                                  merge.at(1).get<std::string>();
        const std::string left = bytes_of(both.substr(0, both.find(' ')));
        const std::string right = bytes_of(both.substr(both.find(' ') + 1));
        require(ours.contains(left) && ours.contains(right) && !ours.contains(left + right),
                "Clearhead does not implement merges that are out of order or make a token twice, "
                "as number {} does",
                merges.size() + 1);
        merges.push_back({{ours[left], ours[right]}});
        ours[left + right] = first_merge_id + merges.size() - 1;
    }
    return Bpe(std::move(merges));
}

/// What cuts a text into chunks: each pattern cuts the chunks of the one before.
std::vector<Pattern> patterns_from(const json& file) {
    std::vector<Pattern> patterns;
    const std::vector<json> steps = steps_of(file, "pre_tokenizer", {"ByteLevel", "Digits"});
    require(!steps.empty() && steps.back().at("type") == "ByteLevel",
            "Clearhead implements BPE only on bytes, with the pre_tokenizer ByteLevel");
    for (const json& step : steps) {
        TheirConfig(step).expect("add_prefix_space", false);
        TheirConfig(step).expect("use_regex", true);
        if (step.at("type") == "ByteLevel") {
            patterns.emplace_back(fmt::format(
                R"('(?:[stmd]|re|ve|ll)| ?\p{{L}}+| ?\p{{N}}+| ?[^{0}\p{{L}}\p{{N}}]+|[{0}]+(?![^{0}])|[{0}]+)",
                white_space));
        } else {
            patterns.emplace_back(step.value("individual_digits", false) ? R"(\p{N}|\P{N}+)"
                                                                         : R"(\p{N}+|\P{N}+)");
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
    TheirConfig(model).expect("ignore_merges", false);
    TheirConfig(model).expect("dropout", 0);
    TheirConfig(model).expect("continuing_subword_prefix", "");
    TheirConfig(model).expect("end_of_word_suffix", "");
    steps_of(file, "normalizer", {});
    std::vector<Pattern> patterns = patterns_from(file);

    Cutter cutter;
    std::unordered_map<std::string, TokenId> theirs;
    for (const auto& [piece, id] : model.at("vocab").get_ref<const json::object_t&>()) {
        cutter.spell(id_from(id), bytes_of(piece));
        theirs[bytes_of(piece)] = id_from(id);
    }
    Bpe bpe = merges_from(model.at("merges"));
    for (TokenId id = special_tokens; id < bpe.size(); ++id) {
        const bool may_lack = id < first_merge_id && entry_of(model, "unk_token").is_null();
        require(may_lack || theirs.contains(bpe.spelling(id)), "its vocabulary lacks {}",
                bpe.piece(id));
    }
    cutter.encode = [patterns = std::move(patterns), bpe = std::move(bpe),
                     theirs = std::move(theirs)](std::string_view text) {
        Ids ids;
        for (const std::string_view chunk : chunks_of(text, patterns)) {
            std::string known(chunk);  // a vocabulary may leave out some control characters
            std::erase_if(known, [&](char byte) { return !theirs.contains(std::string(1, byte)); });
            bpe.append_chunk(ids, known);
        }
        for (TokenId& id : ids) {
            id = theirs.at(bpe.spelling(id));
        }
        return ids;
    };
    return cutter;
}

}  // namespace clearhead::detail
