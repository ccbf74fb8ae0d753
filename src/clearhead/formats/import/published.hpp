/// @file
/// A model folder as Hugging Face's transformers saves it: GPT-2, BERT, T5, or a Llama or one of
/// its relatives.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clearhead/decode/whole_texts.hpp"
#include "clearhead/formats/edition.hpp"
#include "clearhead/models/any_model.hpp"
#include "clearhead/platform/files.hpp"

namespace clearhead {

/// The network, in our own layers. Anything that we would compute differently is an error. Its
/// large weights are rounded to `bits`, unless that is 0.
AnyModel import_network(const Path& folder, Size bits = 0);

/// The tokeniser, which gives the ids that the model was trained with.
std::shared_ptr<const Tokenizer> import_tokenizer(const Path& folder,
                                                  Edition edition = Edition::current);

/// The layout that the folder's chat template describes, if it has one. Any but ChatML is an error.
std::optional<ChatLayout> import_chat_layout(const Path& folder, const Tokenizer& tokenizer);

/// How sentence-transformers makes the folder's vectors, or `usual` if the folder does not say.
Embedder import_embedder(const Path& folder, Embedder usual);

}  // namespace clearhead
