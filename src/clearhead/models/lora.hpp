/// @file
/// LoRA (Hu et al., 2021): a trained model stays as it is, and learns a low-rank change beside it.
#pragma once

#include <vector>

#include "clearhead/models/model.hpp"

namespace clearhead {

/// For as long as it lives, every Linear in the model's attention and feed-forward layers has an
/// update. To train only those, give its parameters() to `train` as TrainingHooks::learning.
class LowRankAdapter {
  public:
    /// The rows of any `tokens` in a single stack's table learn too.
    LowRankAdapter(const Model& base, Size rank, std::uint64_t seed = 1, const Ids& tokens = {});
    ~LowRankAdapter();
    LowRankAdapter(const LowRankAdapter&) = delete;
    LowRankAdapter& operator=(const LowRankAdapter&) = delete;

    /// Adds each A B to the model's own weight, and sets B to zero. The logits stay as they were.
    void merge();

    /// In the model's order.
    const std::vector<LowRankUpdate>& updates() const { return updates_; }
    /// Each layer's name with ".lora_a" and ".lora_b", and "embedding.lora_b" for any tokens.
    const Parameters& parameters() const { return parameters_; }

  private:
    void attach(const std::string& layer, const Tensor& weight, Size rank);
    void attach_to_rows(const Ids& tokens);

    Parameters base_;
    Parameters parameters_;
    std::vector<LowRankUpdate> updates_;
};

}  // namespace clearhead
