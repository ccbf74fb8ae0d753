/// @file
/// From a corpus to batches of token ids.
#pragma once

#include <vector>

#include "clearhead/tensor/random.hpp"
#include "clearhead/tensor/types.hpp"
#include "clearhead/text/corpus.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {

/// One pair to learn from. Both sides close with the end token, and neither has a start token.
struct Example {
    Ids source;  ///< What the encoder reads.
    Ids target;  ///< What the decoder should write.
};

using Examples = std::vector<Example>;  ///< A data set, as the model sees it.

/// What encode_corpus kept, and how much it did not.
struct EncodedCorpus {
    Examples examples;  ///< In the order of the corpus.
    Size skipped = 0;   ///< Pairs left out for their length.
    Size unspelt = 0;   ///< Pairs left out because the tokeniser lacks one of their characters.
};

/// Encodes both sides. A pair is skipped if either side is blank or has more than `max_length`
/// tokens, its end token included. A few that the tokeniser cannot spell are skipped too, but many
/// are an error.
EncodedCorpus encode_corpus(const Corpus& corpus, const Tokenizer& tokenizer, Size max_length);

using Batch = std::vector<Size>;  ///< Indices of examples.

/// One epoch: shuffles the examples, then fills each batch until it has at least `batch_tokens`
/// target tokens. Only the last may have fewer. Batches are packed and not padded, so nothing
/// would be gained by grouping sentences of similar length.
std::vector<Batch> make_batches(const Examples& examples, Size batch_tokens, Random& random);

}  // namespace clearhead
