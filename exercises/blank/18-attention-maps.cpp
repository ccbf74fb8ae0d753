// Chapter 18: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 18
// What you write stands in for its namesake in src/clearhead/models/attention_maps.cpp, and may use
// all else that is there. The headers that hints name are under src/clearhead. To start again,
// delete this file.

#include "clearhead/models/transformer.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

AttentionMaps Transformer::attention_maps(const Ids& source, const Ids& target) const {
    // Exercise maps. Run encode and decode as logits() does, on Sentences made from the ids. Give
    // each an empty Noise, {}, and the address of an AttentionMaps to fill in. The start token is
    // config_.ids.start.
    fail("exercise maps is not started");
}

}  // namespace clearhead
