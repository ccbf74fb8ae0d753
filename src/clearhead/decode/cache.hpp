/// @file
/// Decoding each new token without redoing the earlier ones.
#pragma once

#include <vector>

#include "clearhead/decode/predictor.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/models/decoder_only.hpp"

namespace clearhead {

/// Gives the same logits as PlainPredictor or PromptPredictor, to rounding. Under the causal mask a
/// token's keys and values never change, so they are kept, and each step runs only the newest token
/// through the model's own layers. The model must outlive it.
class CachedPredictor : public Predictor {
  public:
    /// Translates each of the sentences.
    CachedPredictor(const Transformer& model, const Sentences& source);
    /// Continues each of the prompts, which have no start or end token and may be empty.
    CachedPredictor(const DecoderOnly& model, const std::vector<Ids>& prompts);

    Matrix extend(const std::vector<Extension>& extensions) override;
    SpecialIds special_ids() const override { return ids_; }

  private:
    Tensor run(const Transformer& model, const Sentences& input);
    Tensor run(const Stack& stack, const Sentences& input);
    Scope source_scope();

    const Transformer* translator_ = nullptr;  // one of these two is set
    const Stack* stack_ = nullptr;
    SpecialIds ids_;
    KeyValueCache past_;
    std::vector<Ids> prompts_;    // for each hypothesis, what it has yet to read
    KeyValueCache source_{0, 0};  // the cross-attentions' keys and values,
    Packing sources_;             // and each hypothesis's rows of them
    Tensor unread_{Matrix()};     // the rows of the memory that are not in that cache yet
};

}  // namespace clearhead
