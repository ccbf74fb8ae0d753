/// @file
/// English captions as ids of whole words.
#pragma once

#include <memory>
#include <vector>

#include "clearhead/text/tokenizer.hpp"
#include "common/experiment.hpp"

namespace clearhead::ch24 {

constexpr Size most_tokens = 2000;  ///< In the vocabulary. Rarer words become `<unk>`.
constexpr Size max_length = 64;     ///< Tokens in a caption, its end token included.

/// Plain text in three parts. Every caption closes with the end token.
struct Captions {
    std::shared_ptr<const Tokenizer> tokenizer;  ///< Learned from `train` alone.
    std::vector<Ids> train;                      ///< To learn from.
    std::vector<Ids> valid;                      ///< To choose settings with.
    std::vector<Ids> test;                       ///< To report on.
    Size train_tokens = 0;                       ///< In all the training captions together.
};

/// The target side of a corpus, without its blank and overlong lines.
Captions captions_of(const example::Splits& splits);

}  // namespace clearhead::ch24
