/// @file
/// One vector for a whole text, and a head that turns it into a label.
#pragma once

#include "clearhead/models/any_model.hpp"

namespace clearhead {

/// Which of a text's tokens its vector is made from.
enum class Pooling { mean, first, last };

/// The mean for an encoder. In a decoder, only the last token has seen the whole text.
Pooling usual_pooling(const TextModel& model);

/// [texts, d_model], from an encoder or a decoder.
Tensor pooled_states(const TextModel& model, const Sentences& texts, Pooling pooling,
                     const Noise& noise = {});

/// [texts, labels], from a model that has labels.
Tensor class_logits(const TextModel& classifier, const Sentences& texts, const Noise& noise = {});

/// A copy of the model with an untrained head for these labels, in place of the head that it has.
TextModel with_head(const TextModel& model, const std::vector<std::string>& labels,
                    std::uint64_t seed = 1);

}  // namespace clearhead
