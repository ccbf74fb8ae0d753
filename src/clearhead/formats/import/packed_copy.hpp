/// @file
/// A published model in fewer bits. The copy has its makers' JSON files and our own file of
/// weights.
#pragma once

#include "clearhead/models/any_model.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead::detail {

/// What we add to the config, as its "quantization_config".
struct PackedNote {
    Size bits = 0;                         ///< 8 or 4; 0 for a folder that is no such copy.
    std::vector<std::string> labels = {};  ///< Those of an adapter that was merged into it,
    std::optional<ChatLayout> chat = {};   ///< and that adapter's layout.
};

PackedNote read_packed_note(const Path& folder);  ///< Of any published folder.

/// Writes the model, whose weights have been rounded to `bits`, with the other files of `base`.
void write_packed_copy(const TextModel& model, Size bits, const Path& base, const Path& folder);

}  // namespace clearhead::detail
