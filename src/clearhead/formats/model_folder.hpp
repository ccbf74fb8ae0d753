/// @file
/// A model of any architecture on disk: config.json, model.safetensors and tokenizer.json.
#pragma once

#include <memory>
#include <optional>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// Whether the folder has a network's two files.
bool holds_model(const Path& folder);

/// Refuses a folder in which saving a model would replace a file.
void require_room_for_model(const Path& folder);

/// Whatever model the folder holds, ours or a published one, with its tokeniser if it has one. An
/// adapter is merged into its base.
TextModel open_model(const Path& folder);

/// Replaces the folder's files, all or none. A model that they could not hold whole is an error.
void save_text_model(const TextModel& model, const Path& folder,
                     Precision precision = Precision::single);

/// The network alone. If an architecture is `expected`, any other is an error that names both.
AnyModel load_network(const Path& folder, std::optional<Architecture> expected = {});

/// The tokeniser alone. It is an error if the weights beside it were saved with another.
std::shared_ptr<const Tokenizer> load_model_tokenizer(const Path& folder);

/// The network with the folder's tokeniser, which must be there and fit it.
TextModel with_tokenizer(AnyModel network, const Path& folder);

namespace detail {
/// save_text_model() without the draft, for a caller that has one.
void write_text_model(const TextModel& model, const Path& folder, Precision precision);
}  // namespace detail

}  // namespace clearhead
