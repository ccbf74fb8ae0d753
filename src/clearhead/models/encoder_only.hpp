/// @file
/// A model that reads a whole sentence and gives an answer for each of its tokens.
#pragma once

#include "clearhead/models/model.hpp"
#include "clearhead/models/stack.hpp"

namespace clearhead {

/// A Stack in which every token sees every other. A copy shares its weights; a clone() does not.
class EncoderOnly : public Model {
    Parameters parameters_;  // first, because the stack enters its weights in it
    StackConfig config_;

  public:
    /// An untrained model, whose starting weights follow from the seed.
    explicit EncoderOnly(const StackConfig& config, std::uint64_t seed = 1);
    /// The same, entering its weights in this empty register.
    EncoderOnly(const StackConfig& config, Parameters parameters);

    /// [source tokens, classes]. `log`, if set, receives the attention weights.
    Tensor classify(const Sentences& source, const Noise& noise = {},
                    AttentionLog* log = nullptr) const;

    /// classify(), for training. The target gives one class for each source token, and is not read.
    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise = {}) const override;

    /// Only a model that answers with tokens has one.
    bool has_padding_class() const override {
        return special_ids().has_pad && config_.vocabulary > special_tokens;
    }

    /// A model with the same numbers and mechanisms, which learns and is probed by itself.
    EncoderOnly clone() const;

    SpecialIds special_ids() const override { return config_.output_ids(); }
    const Parameters& parameters() const override { return parameters_; }
    const StackConfig& config() const { return config_; }  ///< The shape.

    Stack stack;  ///< The layers.
};

}  // namespace clearhead
