#include "24-family/writing.hpp"

#include <limits>

#include "clearhead/decode/prompt.hpp"

namespace clearhead::ch24 {
namespace {

/// All rare words together make `<unk>` a likely token, but it is of no use in a caption.
class KnownWordsOnly : public PromptPredictor {
  public:
    using PromptPredictor::PromptPredictor;

    Matrix extend(const std::vector<Extension>& extensions) override {
        Matrix logits = PromptPredictor::extend(extensions);
        for (Size i = 0; i < rows(logits); ++i) {
            for (const TokenId banned : {pad_id, unknown_id, start_id}) {
                logits(i, banned) = -std::numeric_limits<Real>::infinity();
            }
        }
        return logits;
    }
};

}  // namespace

std::vector<Ids> write_captions(const DecoderOnly& decoder, const Ids& prompt, Size count,
                                const SamplingSettings& settings, Size seed) {
    KnownWordsOnly predictor(decoder, std::vector<Ids>(count, prompt));
    const std::vector<Size> limits(count, decoder.config().max_length - prompt.size());
    std::vector<Ids> captions = sample(predictor, limits, settings, seed);
    for (Ids& caption : captions) {
        caption.insert(caption.begin(), prompt.begin(), prompt.end());
    }
    return captions;
}

}  // namespace clearhead::ch24
