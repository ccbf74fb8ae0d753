/// @file
/// A decoder layer and a generator that are small enough for a pencil. The weights are ours.
#pragma once

#include "clearhead/layers/decoder.hpp"
#include "clearhead/layers/generator.hpp"
#include "clearhead/report/labels.hpp"

namespace clearhead::example {

/// One head and no layer norm, so that the running example stays in whole numbers.
DecoderLayer hand_decoder_layer();

/// A vocabulary of 1,000 words, in which "am" has index 5.
Labels thousand_words();

/// A generator for that vocabulary. It gives all but four words a logit of 0.
Generator thousand_word_generator();

}  // namespace clearhead::example
