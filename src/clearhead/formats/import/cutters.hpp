/// @file
/// The three kinds of published tokeniser, each read from the `model` of a tokenizer.json and from
/// the steps that come before it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

/// What a tokeniser does with text that has no special token in it.
struct Cutter {
    /// The file's `normalizer`, if it has one. It is given valid UTF-8.
    std::function<std::string(std::string_view)> normalise = {};
    std::function<Ids(std::string_view)> encode = {};  ///< From normalised text to ids.
    std::optional<TokenId> unknown = {};               ///< Stands for text that it cannot spell.
    std::vector<std::string> spellings = {};           ///< The bytes that each id adds to a text.
    bool adds_space = false;  ///< Whether a text's first word is spelt with a space before it.

    void spell(TokenId id, std::string bytes);  ///< Enters a spelling.
};

/// Each takes the whole of tokenizer.json.
Cutter byte_level_cutter(const nlohmann::json& file);
Cutter word_piece_cutter(const nlohmann::json& file);  ///< BERT's.
Cutter unigram_cutter(const nlohmann::json& file);     ///< T5's.

/// "BPE", "WordPiece", "Unigram" or whatever else the file's `model` is.
std::string model_kind(const nlohmann::json& file);

/// The steps of one stage, such as the "normalizer", in order. A type that is not among those
/// `implemented` is an error.
std::vector<nlohmann::json> steps_of(const nlohmann::json& file, const std::string& stage,
                                     const std::vector<std::string>& implemented);

/// An id, which must be a whole number of a size that a model can have.
TokenId id_from(const nlohmann::json& number);

/// The inside of a pattern's brackets for Unicode's white space. PCRE2's own \\s has one more.
constexpr std::string_view white_space = R"(\t-\r\x{85}\p{Z})";

}  // namespace clearhead::detail
