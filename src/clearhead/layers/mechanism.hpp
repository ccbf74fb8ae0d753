/// @file
/// The one step of an attention layer that can be replaced: from Q, K and V to Z.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "clearhead/ops/tiled_attention.hpp"

namespace clearhead {

/// Anything that is called as packed_attention() is, and heeds the scope's mask, group and bias.
struct AttentionMechanism {
    /// How it is called.
    using Function = Tensor(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                            const Scope& scope);

    /// A Performer's features and seed. Exact attention has no features.
    using Settings = std::pair<Size, Size>;
    static constexpr Settings exact{0, 1};  ///< Those of exact attention.

    /// The three exact ones differ only by rounding, so a file need not say which a model has.
    AttentionMechanism(Function* function) : run(function) {  // NOLINT: implicit on purpose
        if (function == exact_attention || function == packed_attention ||
            function == tiled_attention) {
            settings = exact;
        }
    }
    /// A lambda, or another object.
    template <typename Callable>
    AttentionMechanism(Callable callable) : run(std::move(callable)) {}  // NOLINT: the same

    /// Every head's Z, side by side.
    Tensor operator()(const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                      const Scope& scope) const {
        return run(q, k, v, heads, scope);
    }

    std::function<Function> run;       ///< Does the work.
    std::optional<Settings> settings;  ///< For a model's file; none if it is your own.
};

}  // namespace clearhead
