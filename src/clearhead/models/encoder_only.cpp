#include "clearhead/models/encoder_only.hpp"

#include "clearhead/models/cloning.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor EncoderOnly::classify(const Sentences& source, const Noise& noise, AttentionLog* log) const {
    return stack(source, Mask::none(), noise, log);
}

Tensor EncoderOnly::logits(const Sentences& source, const Sentences& target,
                           const Noise& noise) const {
    require(source.packing() == target.packing(),
            "an encoder-only model needs one target for each source token");
    return classify(source, noise);
}

EncoderOnly EncoderOnly::clone() const {
    return detail::single_stack_clone(*this);
}

}  // namespace clearhead
