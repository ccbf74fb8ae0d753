/// @file
/// A model folder as Hugging Face's transformers saves it: GPT-2, BERT, T5 or a Llama.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clearhead/formats/edition.hpp"
#include "clearhead/models/any_model.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead {

/// The network, in our own layers. Anything that we would compute differently is an error.
AnyModel import_network(const Path& folder);

/// The tokeniser, which gives the ids that the model was trained with.
std::shared_ptr<const Tokenizer> import_tokenizer(const Path& folder,
                                                  Edition edition = Edition::current);

/// A user's message as the folder's chat template lays it out, ready for the answer to follow.
/// Whatever the message holds, it is only text.
Ids chat_prompt(const Path& folder, const Tokenizer& tokenizer, std::string_view message);

}  // namespace clearhead
