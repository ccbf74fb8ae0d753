/// @file
/// The keys and values of every hypothesis's tokens so far, in every layer.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "clearhead/layers/multi_head_attention.hpp"

namespace clearhead {

/// How many numbers a cache holds for each token.
Size cached_numbers(const LayerShape& shape, Size layers);

/// Each hypothesis has a stretch of rows with room to grow, the same in every layer. A new token is
/// written after the last, so rows are copied only when a hypothesis forks or the room runs out.
class KeyValueCache {
  public:
    /// For this many hypotheses, which are all empty.
    KeyValueCache(Size max_length, Size hypotheses)
        : max_length_(max_length), places_(hypotheses) {}

    /// Hypothesis i now continues the one numbered `parents[i]`, with sentence i of `input`.
    void advance(const std::vector<Size>& parents, const Sentences& input);

    /// Every hypothesis forgets all but its first `length` tokens.
    void cut_back(Size length);

    /// Lets each of those tokens see its hypothesis up to itself, through this cache.
    Scope scope() {
        return {.queries = newest_, .keys = places_, .mask = Mask::causal(), .cache = this};
    }

    /// Adds the new tokens' keys and values to those of this layer, and returns all of them.
    std::pair<Tensor, Tensor> extend(const MultiHeadAttention& layer, const Tensor& k,
                                     const Tensor& v);

  private:
    struct Move {
        Range from;
        Size to;
    };
    std::vector<Move> find_places(const Packing& parents, bool afresh);
    void rearrange(Tensor& store, const std::vector<Move>& moves, bool afresh) const;
    void append(Tensor& past, const Tensor& newest) const;

    // Each layer's keys and values, [slots · room, width].
    std::map<const MultiHeadAttention*, std::pair<Tensor, Tensor>> stores_;
    Size max_length_;
    Size slots_ = 0;  // how many stretches there are,
    Size room_ = 0;   // and the rows in each
    Packing places_;  // for each hypothesis, the rows that it fills
    Packing newest_;  // and its rows of the input
};

}  // namespace clearhead
