/// @file
/// A model folder that holds only what was learned, and names the base model that has the rest.
#pragma once

#include <optional>
#include <string>

#include "clearhead/models/any_model.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead {

/// What such a folder's config.json says.
struct Adaptation {
    Path base;                   ///< The base model's folder.
    std::string checksum;        ///< Its network_checksum().
    Size rank = 0;               ///< Of LoRA; 0 if the stored weights replace their namesakes.
    Experience experience = {};  ///< For a translator, that of the base and the run together.
};

/// Changes with any weight, and with any setting but `max_length`.
std::string network_checksum(const TextModel& model);

/// The record for a new run on `model`, which has just been read from `base`.
Adaptation adaptation_of(const TextModel& model, const Path& base, Size rank);

/// Nothing, if the folder holds a whole model or none.
std::optional<Adaptation> adaptation_in(const Path& folder);

/// Where the folder's tokeniser is: in its base, or if it has none, in itself.
Path base_of(const Path& folder);

/// The base's network, unchanged. It is an error if it is not the one that `folder` was trained on.
TextModel load_base(const Path& folder);

/// Gives the adapter the folder's numbers.
void load_adapter(const LowRankAdapter& adapter, const Path& folder);

/// The base's network with the folder's changes merged in.
AnyModel load_adapted(const Path& folder);

/// Writes config.json and model.safetensors.
void write_adaptation(const Adaptation& adaptation, const Parameters& learned, const Path& folder);

}  // namespace clearhead
