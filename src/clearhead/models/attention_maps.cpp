#include "clearhead/models/transformer.hpp"

namespace clearhead {

AttentionMaps Transformer::attention_maps(const Ids& source, const Ids& target) const {
    AttentionMaps maps;
    const Sentences sentence(source);
    const Sentences input = shifted_right(target, config_.ids.start);
    decode(input, encode(sentence, {}, &maps), sentence.packing(), {}, &maps);
    return maps;
}

}  // namespace clearhead
