/// @file
/// Reading vectors as words: those of the embedding table, and those of the residual stream.
#pragma once

#include "31-looking-inside/passage.hpp"

namespace clearhead::ch31 {

/// The cosine of the token's row with every row of the table, [1, vocabulary].
Matrix cosines_with(const Matrix& table, TokenId token);
/// The logits if the model stopped before its first layer, and if it stopped after each.
std::vector<Matrix> logit_lens(const Model& model, const Passage& passage);
/// Prints the tokens that are nearest to each word.
void show_neighbours(const TextModel& model, const Labels& words);
/// Prints each layer's best guesses for the end of a text, or of its translation.
void show_lens(const TextModel& model, const std::string& text);

}  // namespace clearhead::ch31
