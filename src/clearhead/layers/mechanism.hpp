/// @file
/// The one step of an attention layer that can be replaced: from Q, K and V to Z.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "clearhead/ops/tiled_attention.hpp"

namespace clearhead {

/// How packed_attention() is called.
using AttentionFunction = Tensor(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                                 const Scope& scope);

/// Anything that is called in that way, and heeds the scope's mask, group and bias.
struct AttentionMechanism : std::function<AttentionFunction> {
    /// A Performer's features and seed. Exact attention has no features.
    using Settings = std::pair<Size, Size>;
    static constexpr Settings exact{0, 1};  ///< Those of exact attention.

    /// The three exact ones differ only by rounding, so a file need not say which a model has.
    AttentionMechanism(AttentionFunction* f) : function(f) {  // NOLINT: implicit on purpose
        if (f == exact_attention || f == packed_attention || f == tiled_attention) {
            settings = exact;
        }
    }
    /// A lambda, or another object.
    template <typename Callable>
    AttentionMechanism(Callable callable) : function(std::move(callable)) {}  // NOLINT: the same

    std::optional<Settings> settings;  ///< For a model's file; none if it is your own.
};

}  // namespace clearhead
