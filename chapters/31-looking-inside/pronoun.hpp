/// @file
/// Which heads link "it" to "animal" in a model that fills in blanks, and whether they matter.
#pragma once

#include "31-looking-inside/heads.hpp"

namespace clearhead::ch31 {

/// A text with a blank, and two answers.
struct Question {
    Passage passage;  ///< The text.
    Size blank;       ///< The row of the logits that fills the blank.
    TokenId first;    ///< One answer,
    TokenId second;   ///< and the other.
    Size gap = 0;     ///< The blank's place in the source.
};

/// The first answer's logit, less the second's.
Real margin(const Model& model, const Question& question);

/// The weight that each of the heads gives from one token of a sentence to another.
HeadScores link(const Model& model, const Passage& sentence, const Labels& heads, Size from,
                Size to);

/// The margin when the heads' outputs are the donor's, in these rows.
Real patched_margin(const Model& model, const Question& question, const Activations& donor,
                    const Labels& heads, Range tokens);

/// Prints the links in the sentence that ends in each of two adjectives, and what patching them
/// does. Returns the picture of both.
Canvas show_pronoun(const TextModel& model, const Labels& adjectives, Random& random);

}  // namespace clearhead::ch31
