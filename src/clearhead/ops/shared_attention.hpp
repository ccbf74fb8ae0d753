/// @file
/// Attention for one long text, shared among threads. It has no gradient.
#pragma once

#include "clearhead/ops/packed_attention.hpp"

namespace clearhead {

/// Whether the scope is one text in a cache, with enough work for the threads that UsingProducts
/// allows, and with no bias, padding, log or tape.
bool is_worth_sharing(Size heads, const Scope& scope);

/// What packed_attention() gives for such a scope.
Tensor shared_attention(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                        const Scope& scope);

}  // namespace clearhead
