/// @file
/// Finding the heads with which a language model copies, and testing that it needs them.
#pragma once

#include "31-looking-inside/heads.hpp"

namespace clearhead::ch31 {

/// `count` texts, each of `period` random tokens and then the same again.
Passage repeated_tokens(Size count, Size period, Size vocabulary, Random& random);

/// From one text's weights, [2 · period, 2 · period]: the mean weight that a repeated token gives
/// to the token which followed it the first time.
Real induction_score(const Matrix& weights);

/// Each head's score, as a mean over the texts.
HeadScores induction_scores(const Model& model, const Passage& texts);

/// The mean loss in copy 0 or 1 of the texts, but for its first token, which nothing foretells.
Real loss_in_copy(const Matrix& losses, const Packing& texts, Size copy);

/// Prints the best heads and the loss without them, and returns the picture of both.
Canvas show_induction(const TextModel& model, Random& random);

}  // namespace clearhead::ch31
