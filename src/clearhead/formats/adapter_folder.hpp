/// @file
/// The files of a folder that holds only what was learned, and names the base that has the rest.
#pragma once

#include <memory>
#include <string>

#include "clearhead/formats/edition.hpp"
#include "clearhead/formats/safetensors.hpp"
#include "clearhead/models/any_model.hpp"
#include "clearhead/models/lora.hpp"

namespace clearhead {

/// What such a folder's config.json says.
struct Adaptation {
    std::string base;            ///< See name_of_base().
    std::string checksum;        ///< Changes with the base's weights and settings,
    std::string tokenizer;       ///< and this with its tokeniser. The first edition has none.
    Size rank = 0;               ///< Of LoRA, or 0. Any other stored weight replaces its namesake.
    Experience experience = {};  ///< For a translator, that of the base and the run together.
    std::vector<std::string> labels = {};  ///< If it has a head of its own, for these.
    std::optional<ChatLayout> chat = {};   ///< If it has learned to chat.

    /// Decides how a published base's tokeniser is read.
    Edition edition() const { return tokenizer.empty() ? Edition::first : Edition::current; }
};

/// The record for a new run on `base`, which is yet to be named.
Adaptation adaptation_of(const TextModel& base, Size rank);

/// Refuses any base but the one that the adapter in `folder` was trained on. It lies in `place`.
void require_base_of(const Adaptation& adaptation, const TextModel& base, const Path& folder,
                     const Path& place);

Adaptation read_adaptation(const Path& folder);  ///< From config.json.

/// The stored weights, which must belong with the config beside them.
TensorFile read_learned(const Adaptation& adaptation, const Path& folder);

/// An adapter for the model. If that has a chat layout, its control tokens' rows learn too.
std::unique_ptr<LowRankAdapter> adapter_for(const TextModel& model, Size rank,
                                            std::uint64_t seed = 1);

/// Gives the base all that was read from `folder` but for LoRA's matrices: a head, a chat layout,
/// and weights in place of its own.
void replace_parts(const Adaptation& adaptation, const TensorFile& learned, const Path& folder,
                   TextModel& base);

/// Merges what was read from `folder` into the base's own weights.
void apply_adaptation(const Adaptation& adaptation, const TensorFile& learned, const Path& folder,
                      TextModel& base);

/// Writes config.json and model.safetensors.
void write_adaptation(const Adaptation& adaptation, const Parameters& learned, const Path& folder);

}  // namespace clearhead
