/// @file
/// What a language model makes of the learned tokens of some transcripts.
#pragma once

#include "clearhead/models/decoder_only.hpp"
#include "clearhead/text/conversation.hpp"
#include "clearhead/train/objective.hpp"

namespace clearhead {

/// Transcripts, as a decoder needs them.
struct AnswerPlaces {
    Sentences inputs = {};   ///< Each transcript up to the token before its last learned one.
    Packing rows = {};       ///< For each learned token, the one row of `inputs` that predicts it.
    Sentences answers = {};  ///< Each transcript's learned tokens.
};

/// Each transcript must have a learned token.
AnswerPlaces answer_places(const Transcripts& transcripts);

/// [learned tokens, vocabulary]. The other tokens are read, but no logits are made for them.
Tensor answer_logits(const SingleStack& model, const AnswerPlaces& places, const Noise& noise = {});

/// The loss of the learned tokens of the share's transcripts, which `all` holds by their indices.
Tensor masked_loss(const SingleStack& model, const Transcripts& all, const Share& share);

/// [transcripts, 1]: the sum of the log-probabilities of each one's learned tokens.
Tensor answer_log_probabilities(const SingleStack& model, const Transcripts& transcripts);

/// The same for any number of transcripts, with no tape, on up to `threads` threads.
Matrix measure_answers(const SingleStack& model, const Transcripts& transcripts, Size threads);

/// The items with these indices.
template <typename Item>
std::vector<Item> items_at(const std::vector<Item>& items, const Batch& indices) {
    std::vector<Item> chosen;
    chosen.reserve(indices.size());
    for (const Size index : indices) {
        chosen.push_back(items.at(index));
    }
    return chosen;
}

}  // namespace clearhead
