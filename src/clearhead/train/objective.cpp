#include "clearhead/train/objective.hpp"

#include <algorithm>

#include "clearhead/layers/experts.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/ops/scale.hpp"

namespace clearhead {

Tensor weighted_loss(const Tensor& logits, const Share& share) {
    const Ids& targets = share.target.ids();
    const std::vector<Real>& weights = share.weights;
    if (std::ranges::all_of(weights, [](Real weight) { return weight == 1; })) {
        return share.loss(logits, targets, share.smoothing, share.divisor);
    }
    require_shape(logits.value(), weights.size(), logits.columns(), "the logits");
    Tensor sum(zeros(1, 1), TensorRole::constant);
    for (Size first = 0, end = 0; first < weights.size(); first = end) {  // a run of equal weights
        do {
            ++end;
        } while (end < weights.size() && weights[end] == weights[first]);
        if (weights[first] != 0) {
            const Tensor own = cut_out(logits, {first, end - first}, {0, logits.columns()});
            const Ids own_targets(targets.data() + first, targets.data() + end);
            sum = sum + scaled(share.loss(own, own_targets, share.smoothing, share.divisor),
                               weights[first]);
        }
    }
    return sum;
}

Tensor token_loss(const Model& model, const Share& share) {
    return weighted_loss(model.logits(share.source, share.target, share.noise), share);
}

Objective with_balance(const Objective& objective, Real weight) {
    return [=](const Model& model, const Share& share) {
        const auto tokens = std::ranges::count_if(share.weights, [](Real w) { return w != 0; });
        RoutingLog routing;
        return routing.with_balance(objective(model, share),
                                    weight * static_cast<Real>(tokens) / share.divisor);
    };
}

}  // namespace clearhead
