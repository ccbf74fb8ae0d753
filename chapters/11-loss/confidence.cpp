#include "11-loss/confidence.hpp"

#include <cmath>
#include <limits>

#include "clearhead/ops/loss.hpp"

namespace clearhead::ch11 {

Real loss_at_odds(Real x, Real epsilon) {
    // Softmax undoes a logarithm and divides by the total, so the logits are log [0, x, 1, 1, 1].
    constexpr Real never = -std::numeric_limits<Real>::infinity();
    const Tensor logits(Matrix{{never, std::log(x), 0, 0, 0}});
    return kl_divergence(logits, {1},
                         {.epsilon = epsilon, .spread = Spread::others, .padding = true})
        .value()(0, 0);
}

}  // namespace clearhead::ch11
