#include "clearhead/models/decoder_only.hpp"

#include "clearhead/models/cloning.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Tensor DecoderOnly::predict(const Sentences& input, const Noise& noise, AttentionLog* log) const {
    return stack(input, Mask::causal(), noise, log);
}

Tensor DecoderOnly::logits(const Sentences& source, const Sentences& target,
                           const Noise& noise) const {
    require(source.ids().empty(), "a decoder-only model reads no source; put it in the target");
    return predict(shifted_right(target, config().ids.start), noise);
}

DecoderOnly DecoderOnly::clone() const {
    return detail::single_stack_clone(*this);
}

}  // namespace clearhead
