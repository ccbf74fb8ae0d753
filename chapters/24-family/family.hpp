/// @file
/// The chapter's two models: their shape, their examples and their training.
#pragma once

#include <vector>

#include "24-family/captions.hpp"
#include "clearhead/models/decoder_only.hpp"
#include "clearhead/models/encoder_only.hpp"
#include "clearhead/train/trainer.hpp"

namespace clearhead::ch24 {

/// The shape of either model.
StackConfig stack_shape(Size vocabulary);

/// For the encoder: `copies` of every sentence, each damaged in its own way.
Examples masked_examples(const std::vector<Ids>& sentences, Size tokens, Size copies, Size seed);
/// For the decoder: each sentence as a target, with no source.
Examples next_token_examples(const std::vector<Ids>& sentences);

/// Teaches the encoder to restore masked tokens.
Metrics train_encoder(EncoderOnly& model, const Captions& text, const example::Experiment& run);
/// Teaches the decoder to predict the next token.
Metrics train_decoder(DecoderOnly& model, const Captions& text, const example::Experiment& run);

}  // namespace clearhead::ch24
