// Chapter 10: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 10
// What you write stands in for its namesake in src/clearhead/layers/decoder.cpp and
// src/clearhead/models/transformer.cpp, and may use all else that is there. The headers that hints
// name are under src/clearhead. To start again, delete this file.

#include <utility>

#include "clearhead/layers/decoder.hpp"
#include "clearhead/models/cloning.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

DecoderScopes decoder_scopes(const Packing& target, const Packing& source) {
    // Exercise scopes. Fill in two Scopes, which clearhead/ops/packed_attention.hpp describes. For
    // each, decide whose rows ask, whose rows answer, and whether anything is hidden.
    fail("exercise scopes is not started");
}

Tensor DecoderLayer::operator()(const Tensor& x, const Tensor& memory, const DecoderScopes& scopes,
                                Dropout& dropout) const {
    // Exercise decoder-layer. As in the encoder's layer, dropout included, but with the three
    // sub-layers that decoder.hpp lists. Each kind of attention has its own scope.
    fail("exercise decoder-layer is not started");
}

Sentences shifted_right(const Sentences& target, TokenId start) {
    // Exercise shift. Shift each sentence by itself, keeping its length, and add it to a new
    // Sentences. clearhead/tensor/packing.hpp shows where a sentence's ids lie. The start token is
    // `start`.
    fail("exercise shift is not started");
}

}  // namespace clearhead
