/// @file
/// What every experiment starts from: text in a form that any architecture can run.
#pragma once

#include <map>
#include <string>

#include "clearhead/models/any_model.hpp"
#include "clearhead/text/corpus.hpp"

namespace clearhead::ch31 {

/// What Model::logits is given. A decoder-only model has no source.
struct Passage {
    Sentences source = {};  ///< What is read.
    Sentences target = {};  ///< What is to be predicted.
};

/// The pairs for a translator, or only their targets for a decoder-only model.
Passage passage_of(const TextModel& model, const Corpus& pairs);

/// The id of a word that follows a space. It is an error if the word is not one token.
TokenId token_of(const Tokenizer& tokenizer, const std::string& word);

/// [target tokens, vocabulary]
Matrix logits_of(const Model& model, const Passage& passage);

/// −log p of each target token, [1, target tokens].
Matrix losses_of(const Model& model, const Passage& passage);

using Activations = std::map<std::string, Matrix>;  ///< By name.

/// Runs the model once, and keeps each activation whose name matches the pattern. Of a head's
/// weights, which come a sentence at a time, it keeps the last sentence's.
Activations watch(const Model& model, const Passage& passage, const std::string& pattern);

}  // namespace clearhead::ch31
