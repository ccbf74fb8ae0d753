/// @file
/// A published tokeniser is described in up to five files. This makes one description of them.
#pragma once

#include <nlohmann/json.hpp>

#include "clearhead/formats/edition.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead::detail {

/// The contents of those files. One that is missing is an empty object.
struct TokenizerFiles {
    explicit TokenizerFiles(const Path& folder);

    /// Puts into `file` whatever the other files add to it or overrule.
    void combine(Edition edition);

    nlohmann::json file;      ///< tokenizer.json
    nlohmann::json settings;  ///< tokenizer_config.json
    nlohmann::json names;     ///< special_tokens_map.json
    nlohmann::json added;     ///< added_tokens.json
    nlohmann::json config;    ///< config.json
};

}  // namespace clearhead::detail
