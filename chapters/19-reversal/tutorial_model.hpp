/// @file
/// The model of the Amsterdam tutorial, with a switch for each way in which it differs from ours.
#pragma once

#include <optional>
#include <variant>

#include "19-reversal/task.hpp"
#include "clearhead/layers/embedding.hpp"
#include "clearhead/layers/encoder.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/models/model.hpp"

namespace clearhead::ch19 {

/// The one block that every model of this chapter has.
constexpr LayerShape block = {.d_model = 32, .heads = 1, .d_ff = 64, .norm = Norm::post};

/// With all three on, the model is the tutorial's. With all off, it computes what EncoderOnly does.
struct Switches {
    bool one_hot = false;        ///< One-hot rows through a Linear, in place of an Embedding.
    bool deep_head = false;      ///< Linear, LayerNorm and ReLU before the last Linear.
    bool pytorch_start = false;  ///< Outside attention, a Linear starts as PyTorch's does.

    bool operator==(const Switches&) const = default;  ///< All three agree.
};

/// A row for each id, with 1 in that column and 0 in the others: [ids, classes].
Matrix one_hot(const Ids& ids, Size classes);

/// Gives each token of a sequence a logit for each symbol.
class TutorialModel : public Model {
  public:
    TutorialModel(const Task& task, const Switches& switches, std::uint64_t seed);

    /// [tokens, symbols]. If `log` is set, it receives the attention weights.
    Tensor classify(const Sentences& source, const Noise& noise = {},
                    AttentionLog* log = nullptr) const;

    Tensor logits(const Sentences& source, const Sentences& target,
                  const Noise& noise) const override;
    const Parameters& parameters() const override { return parameters_; }

  private:
    using Input = std::variant<Linear, Embedding>;
    struct Hidden {
        Linear linear;
        LayerNorm norm;
    };

    Tensor read(const Ids& ids) const;
    void restart_as_pytorch();

    Parameters parameters_;
    Input input_;
    PositionalEncoding positions_;
    Encoder encoder_;
    std::optional<Hidden> hidden_;
    Linear output_;
};

}  // namespace clearhead::ch19
