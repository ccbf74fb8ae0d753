/// @file
/// The three files of a whole model in our own format.
#pragma once

#include <memory>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead::detail {

/// From config.json and model.safetensors: all but the tokeniser.
TextModel read_own_model(const Path& folder);

/// From tokenizer.json. It is an error if the weights beside it were saved with another.
std::shared_ptr<const Tokenizer> read_own_tokenizer(const Path& folder);

/// Writes all three. A model that they could not hold whole is an error.
void write_own_model(const TextModel& model, const Path& folder, Precision precision);

}  // namespace clearhead::detail
