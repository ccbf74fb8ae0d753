/// @file
/// A model that reads a whole sentence and gives an answer for each of its tokens.
#pragma once

#include "clearhead/models/single_stack.hpp"

namespace clearhead {

/// A Stack in which every token sees every other.
class EncoderOnly : public SingleStack {
  public:
    using SingleStack::SingleStack;

    /// [source tokens, classes]. `log`, if set, receives the attention weights.
    Tensor classify(const Sentences& source, const Noise& noise = {},
                    AttentionLog* log = nullptr) const;

    /// classify(), for training. The target gives one class for each source token, and is not read.
    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise = {}) const override;

    /// Only a model that answers with tokens has one.
    bool has_padding_class() const override {
        return special_ids().has_pad && config().vocabulary > special_tokens;
    }

    /// A model with the same numbers and mechanisms, which learns and is probed by itself.
    EncoderOnly clone() const;
};

}  // namespace clearhead
