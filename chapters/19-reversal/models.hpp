/// @file
/// The two models that learn to reverse: the library's EncoderOnly, and the Amsterdam tutorial's.
#pragma once

#include "clearhead/models/encoder_only.hpp"

namespace clearhead::ch19 {

/// The one block that every model of this chapter has.
constexpr LayerShape block = {.d_model = 32, .heads = 1, .d_ff = 64, .norm = Norm::post};

/// A row for each id, with 1 in that column and 0 in the others: [ids, classes].
Matrix one_hot(const Ids& ids, Size classes);

/// An EncoderOnly with a class for each symbol. With `pytorch_start`, its linear layers outside
/// attention get PyTorch's starting weights in place of Xavier's.
EncoderOnly our_model(Size length, Size symbols, bool pytorch_start, Size seed);

/// The tutorial's model, which reads one-hot rows and has a hidden layer before its logits.
class TutorialModel : public Model {
  public:
    TutorialModel(Size length, Size symbols, Size seed);

    /// [tokens, symbols]. If `log` is set, it receives the attention weights.
    Tensor classify(const Sentences& source, const Noise& noise, AttentionLog* log) const;

    Tensor logits(const Sentences& source, const Sentences& /*target*/,
                  const Noise& noise) const override {
        return classify(source, noise, nullptr);
    }
    const Parameters& parameters() const override { return parameters_; }

  private:
    Parameters parameters_;
    Linear input_;
    PositionalEncoding positions_;
    Encoder encoder_;
    Linear output_;
    Linear hidden_;
    LayerNorm hidden_norm_;
};

}  // namespace clearhead::ch19
