/// @file
/// The JSON files of a published model, whose every key may be absent or of the wrong kind.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "clearhead/platform/files.hpp"
#include "clearhead/tensor/types.hpp"

namespace clearhead::detail {

/// Refuses the few lines that Git leaves in place of a large file.
void require_no_pointer(const Path& file);

/// A JSON object, or an empty one if there is no such file.
nlohmann::json read_their_json(const Path& file);

/// A folder's config.json, with the special tokens of its settings for generating, if they name
/// any. That is where a chat model says what ends its turn.
nlohmann::json their_config(const Path& folder);

/// An object's entry, or null if it has none.
const nlohmann::json& entry_of(const nlohmann::json& object, std::string_view key);

/// A model's config.json. A key that is absent or null has its `usual` value, as in transformers.
class TheirConfig {
  public:
    explicit TheirConfig(const nlohmann::json& json) : json_(json) {}

    Size whole(const std::string& key, Size usual) const;       ///< Up to 1,000 million.
    double number(const std::string& key, double usual) const;  ///< Of any kind.
    bool truth(const std::string& key, bool usual) const;       ///< True or false.
    std::string text(const std::string& key, const std::string& usual) const;  ///< A string.
    TheirConfig part(const std::string& key) const {
        return TheirConfig(entry_of(json_, key));
    }  ///< An object.

    /// Refuses any value but the one that we implement.
    void expect(const std::string& key, const nlohmann::json& implemented) const;

    /// A special token's id, or `otherwise` if there is none in a vocabulary of this size.
    TokenId token(const std::string& key, TokenId usual, Size vocabulary, TokenId otherwise) const;
    /// The same where there may be a list of them.
    Ids tokens(const std::string& key, TokenId usual, Size vocabulary) const;
    /// The key's value, or null.
    const nlohmann::json& entry(const std::string& key) const { return entry_of(json_, key); }

  private:
    const nlohmann::json& json_;
};

}  // namespace clearhead::detail
