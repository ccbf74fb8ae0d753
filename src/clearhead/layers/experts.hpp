/// @file
/// A mixture of experts (Shazeer and others, 2017), in the place of a feed-forward network.
#pragma once

#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/ops/routing.hpp"

namespace clearhead {

/// Several feed-forward networks, of which each token meets only a few.
struct Experts {
    Experts(const Parameters& parameters, const LayerShape& shape);

    /// From [tokens, d_model] to [tokens, d_model].
    Tensor operator()(const Tensor& x) const;

    Linear router;                     ///< [d_model, experts], with no bias.
    std::vector<FeedForward> experts;  ///< Each has the shape's d_ff.
    Size active;                       ///< How many of them a token goes to.
};

/// While it lives, it notes what every router on this thread decides.
class RoutingLog {
  public:
    /// One layer's decision.
    struct Entry {
        Tensor scores;  ///< [tokens, experts]
        Routes routes;  ///< What was chosen.
    };

    RoutingLog() : earlier_(std::exchange(current, this)) {}
    ~RoutingLog() { current = earlier_; }
    RoutingLog(const RoutingLog&) = delete;
    RoutingLog& operator=(const RoutingLog&) = delete;

    /// The loss plus `weight` times the mean of the layers' balance_loss().
    Tensor with_balance(Tensor loss, Real weight) const;

    std::vector<Entry> entries;  ///< In the order of running.

  private:
    friend struct Experts;

    static inline thread_local RoutingLog* current = nullptr;
    RoutingLog* earlier_;
};

}  // namespace clearhead
