/// @file
/// Filling in a blank, with either model or by counting, and marking the guesses.
#pragma once

#include <functional>
#include <vector>

#include "clearhead/models/decoder_only.hpp"
#include "clearhead/models/encoder_only.hpp"
#include "common/neighbours.hpp"

namespace clearhead::ch24 {

/// A sentence in which one word is missing.
struct Blank {
    Ids sentence;  ///< With the mask token in the word's place, and the end token.
    Size place;    ///< Where that is.
};

/// Anything that gives logits for the missing word, [1, tokens].
using Filler = std::function<Matrix(const Blank&)>;

Filler by_encoder(const EncoderOnly& encoder);  ///< Sees both sides.
Filler by_decoder(const DecoderOnly& decoder);  ///< Sees the left side alone.
/// Sees 0, 1 or 2 neighbours: none, the left one, or both.
Filler by_counting(const example::Neighbours& seen, Size neighbours);

/// How well some blanks were filled.
struct Marks {
    Size blanks = 0;      ///< How many there were.
    double accuracy = 0;  ///< The share in which the likeliest word was the right one.
    double loss = 0;      ///< The mean of −log p(right word).
};

/// Hides every third ordinary token of the text, one at a time, and marks the filler's answers.
Marks mark_blanks(const Filler& filler, const std::vector<Ids>& sentences, Size tokens);

}  // namespace clearhead::ch24
