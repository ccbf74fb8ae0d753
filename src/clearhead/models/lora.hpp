/// @file
/// LoRA (Hu et al., 2021): a trained model stays as it is, and learns a low-rank change beside it.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "clearhead/layers/probe.hpp"
#include "clearhead/models/model.hpp"

namespace clearhead {

/// The change to one Linear's weight: W + A B.
struct LowRankUpdate {
    std::string layer;  ///< Such as "stack.0.self_attention.w_q".
    Tensor a;           ///< [in, rank], which starts random
    Tensor b;           ///< [rank, out], which starts at zero
};

/// For as long as it lives, every projection in the model's attention and feed-forward layers has
/// an update. Train this, and only the updates learn. The model must outlive it.
class LowRankAdapter : public Model {
  public:
    LowRankAdapter(const Model& base, Size rank, std::uint64_t seed = 1);

    /// Adds each A B to the model's own weight, and sets B to zero. The logits stay as they were.
    void merge();

    const std::vector<LowRankUpdate>& updates() const {
        return updates_;
    }  ///< In the model's order.

    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise = {}) const override {
        return base_.logits(source, target, noise);
    }
    bool has_padding_class() const override { return base_.has_padding_class(); }
    SpecialIds special_ids() const override { return base_.special_ids(); }
    /// Each layer's name with ".lora_a" and ".lora_b".
    const Parameters& parameters() const override { return parameters_; }
    std::vector<Parameter> frozen_weights() const override;

  private:
    void attach(const std::string& layer, const Tensor& weight, Size rank);

    const Model& base_;
    Parameters parameters_;
    std::vector<LowRankUpdate> updates_;
    std::list<Probe> probes_;  // a list, because a probe cannot move
};

}  // namespace clearhead
