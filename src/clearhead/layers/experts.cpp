#include "clearhead/layers/experts.hpp"

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/pooling.hpp"

namespace clearhead {

Experts::Experts(const Parameters& parameters, const LayerShape& shape)
    : router(parameters.with_biases(false) / "router", shape.d_model, shape.experts),
      active(shape.active_experts) {
    for (Size e = 0; e < shape.experts; ++e) {
        experts.emplace_back(parameters / "expert" / std::to_string(e), shape);
    }
}

Tensor Experts::operator()(const Tensor& x) const {
    const Tensor scores = router(x);  // [tokens, experts]
    const Routes routes = top_routes(scores.value(), active);
    std::vector<Tensor> outputs;
    for (Size e = 0; e < experts.size(); ++e) {
        const Tensor own = mean_rows(x, routes[e]);  // the rows of the tokens that chose it
        outputs.push_back(own.rows() > 0 ? experts[e](own) : own);
    }
    if (RoutingLog::current != nullptr) {
        RoutingLog::current->entries.push_back({scores, routes});
    }
    return mix_experts(outputs, route_gates(scores, routes), routes);
}

Tensor RoutingLog::with_balance(Tensor loss, Real weight) const {
    for (const auto& [scores, routes] : entries) {
        loss = loss + balance_loss(scores, routes, weight / static_cast<Real>(entries.size()));
    }
    return loss;
}

}  // namespace clearhead
