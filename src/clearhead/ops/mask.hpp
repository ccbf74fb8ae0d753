/// @file
/// Which keys a query may look at.
#pragma once

#include <limits>

#include "clearhead/tensor/matrix.hpp"

namespace clearhead {

/// A rule for hiding keys. It can only be made by name, so there is no matrix of booleans whose
/// `true` could mean either "keep" or "hide".
class Mask {
  public:
    /// Every query sees every key.
    static Mask none() { return {false, every_key}; }
    /// A query sees its own position and the earlier ones. With fewer queries than keys, the
    /// queries are the last positions.
    static Mask causal() { return {true, every_key}; }
    /// Only the first `real_keys` keys are words. The rest are padding, which no query sees.
    static Mask padding(Size real_keys) { return {false, real_keys}; }

    /// Hides whatever either mask hides.
    Mask combined_with(const Mask& other) const;

    /// How many keys, counted from the first, the given query sees.
    Size visible_keys(Size query, Size queries, Size keys) const;

    /// The scores, [queries, keys], with −∞ in every hidden place.
    Matrix hide(Matrix scores) const;

  private:
    static constexpr Size every_key = std::numeric_limits<Size>::max();
    Mask(bool causal, Size real_keys) : causal_(causal), real_keys_(real_keys) {}

    bool causal_;
    Size real_keys_;
};

}  // namespace clearhead
