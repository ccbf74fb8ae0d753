/// @file
/// Reading vectors as words: those of the embedding table, and those of the residual stream.
#pragma once

#include <vector>

#include "31-looking-inside/passage.hpp"
#include "clearhead/report/plot.hpp"

namespace clearhead::ch31 {

/// A token, and how close it is to another.
struct Neighbour {
    TokenId token;  ///< Its row of the table.
    Real cosine;    ///< From −1 to 1.
};

/// The `count` other rows of the table that point most nearly the token's way, the nearest first.
std::vector<Neighbour> nearest(const Matrix& table, TokenId token, Size count);

/// The names of the stream that leads to the logits: before the first layer, and after each.
Labels stream_names(const Model& model);

/// For each of those places, what the model would predict if it stopped there, as probabilities:
/// [target tokens, vocabulary].
std::vector<Matrix> logit_lens(const Model& model, const Passage& passage);

/// Prints the words' neighbours, and returns their picture.
Canvas show_neighbours(const TextModel& model, const Labels& words);
/// Prints how well each layer predicts one sentence, and returns the picture of its guesses.
Canvas show_lens(const TextModel& model, const Passage& sentence);

}  // namespace clearhead::ch31
