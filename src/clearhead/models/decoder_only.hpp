/// @file
/// A language model: it predicts each token from those before it, and has no source.
#pragma once

#include "clearhead/models/single_stack.hpp"

namespace clearhead {

/// A Stack under a causal mask.
class DecoderOnly : public SingleStack {
  public:
    using SingleStack::SingleStack;

    /// [input tokens, vocabulary]: row i predicts what follows input token i. `log`, if set,
    /// receives the attention weights.
    Tensor predict(const Sentences& input, const Noise& noise = {},
                   AttentionLog* log = nullptr) const;

    /// Row i predicts target token i from those before it. The source sentences must be empty.
    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise = {}) const override;

    /// A model with the same numbers and mechanisms, which learns and is probed by itself.
    DecoderOnly clone() const;
};

}  // namespace clearhead
