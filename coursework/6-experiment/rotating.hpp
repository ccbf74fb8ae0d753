/// @file
/// One head of a layer with RoPE.
#pragma once

#include "clearhead/layers/key_values.hpp"
#include "clearhead/layers/positions.hpp"

namespace clearhead::coursework {

/// Z for the last `asking` tokens of a sentence. The tokens before them are read first, into a
/// cache.
inline Matrix last_rows_with_rope(const Matrix& q, const Matrix& k, const Matrix& v, Size asking) {
    MultiHeadAttention layer(Parameters(), {.d_model = columns(k), .heads = 1});
    layer.positions.rope = Tensor(sinusoids(rows(k), columns(k)));
    KeyValueCache cache(rows(k), 1);
    const auto read = [&](Range tokens) {
        const auto own = [&](Block x) { return Tensor(x.take_rows(tokens).copy()); };
        cache.advance({0}, Ids(tokens.count));
        return layer.run_heads(own(q), own(k), own(v), cache.scope()).release();
    };
    if (asking < rows(k)) {
        read({0, rows(k) - asking});
    }
    return read({rows(k) - asking, asking});
}

}  // namespace clearhead::coursework
