/// @file
/// What the training loop needs from a model.
#pragma once

#include "clearhead/layers/parameters.hpp"
#include "clearhead/ops/dropout.hpp"

namespace clearhead {

/// Anything that predicts a class for each target token, and has weights to learn.
class Model {
  public:
    virtual ~Model() = default;

    /// One row of logits for each token of `target`: the model's prediction of that token.
    virtual Tensor logits(const Sentences& source, const Sentences& target,
                          const Noise& noise = {}) const = 0;

    /// Which ids start an output, end one and pad one. A model of your own has no padding.
    virtual SpecialIds special_ids() const { return {.has_pad = false}; }
    /// Whether a target may be padding, which costs no loss. Batches are packed and not padded, so
    /// only a model that fills in blanks has a use for that.
    virtual bool has_padding_class() const { return false; }

    /// The weights.
    virtual const Parameters& parameters() const = 0;
};

}  // namespace clearhead
