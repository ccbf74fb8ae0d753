/// @file
/// A language model: it predicts each token from those before it, and has no source.
#pragma once

#include "clearhead/models/model.hpp"
#include "clearhead/models/stack.hpp"

namespace clearhead {

/// A Stack under a causal mask. A copy shares its weights; a clone() does not.
class DecoderOnly : public Model {
    Parameters parameters_;  // first, because the stack enters its weights in it
    StackConfig config_;

  public:
    /// An untrained model, whose starting weights follow from the seed.
    explicit DecoderOnly(const StackConfig& config, std::uint64_t seed = 1);
    /// The same, entering its weights in this empty register.
    DecoderOnly(const StackConfig& config, Parameters parameters);

    /// [input tokens, vocabulary]: row i predicts what follows input token i. `log`, if set,
    /// receives the attention weights.
    Tensor predict(const Sentences& input, const Noise& noise = {},
                   AttentionLog* log = nullptr) const;

    /// Row i predicts target token i from those before it. The source sentences must be empty.
    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise = {}) const override;

    /// A model with the same numbers and mechanisms, which learns and is probed by itself.
    DecoderOnly clone() const;

    SpecialIds special_ids() const override { return config_.output_ids(); }
    const Parameters& parameters() const override { return parameters_; }
    const StackConfig& config() const { return config_; }  ///< The shape.

    Stack stack;  ///< The layers.
};

}  // namespace clearhead
