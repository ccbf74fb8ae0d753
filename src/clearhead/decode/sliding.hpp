/// @file
/// Continuing a text for longer than a model can see.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "clearhead/decode/cache.hpp"

namespace clearhead {

/// Continues one text through the cache. Whenever the text outgrows the model's context, its oldest
/// tokens are dropped, and the rest is read again. The model must outlive it.
class SlidingPredictor : public Predictor {
  public:
    /// Is told how many tokens have just been forgotten.
    using Notice = std::function<void(Size dropped)>;

    /// The prompt is whole, with any start token. Its first `pinned` tokens are never dropped. At
    /// most `tokens` will be asked for.
    SlidingPredictor(const DecoderOnly& model, const Ids& prompt, Size pinned, Size tokens,
                     Notice notice = {});

    Matrix extend(const std::vector<Extension>& extensions) override;
    SpecialIds special_ids() const override { return model_.special_ids(); }

  private:
    void forget();
    Matrix read_again();

    const DecoderOnly& model_;
    Size pinned_;
    Size tokens_left_;
    Notice notice_;
    std::vector<Ids> texts_;  // what the model sees of each hypothesis
    std::optional<CachedPredictor> cached_;
};

}  // namespace clearhead
