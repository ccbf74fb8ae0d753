/// @file
/// Running a model of any architecture on a text, and watching what happens inside it.
#pragma once

#include <map>

#include "clearhead/models/any_model.hpp"
#include "clearhead/report/labels.hpp"

namespace clearhead::ch31 {

/// What Model::logits is given. A decoder-only model has no source.
struct Passage {
    Sentences source = {};  ///< What is read.
    Sentences target = {};  ///< What is to be predicted.
};

using Activations = std::map<std::string, Matrix>;  ///< By name.

/// The id of a word that follows a space. It is an error if the word is not one token.
TokenId token_of(const Tokenizer& tokenizer, const std::string& word);
/// −log p of each target token, [1, target tokens].
Matrix losses_of(const Model& model, const Passage& passage);
/// Runs the model on one sentence, and keeps each activation whose name matches the pattern.
Activations watch(const Model& model, const Passage& passage, const std::string& pattern);

}  // namespace clearhead::ch31
