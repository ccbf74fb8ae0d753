#include "clearhead/ops/routing.hpp"

#include <limits>

#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

constexpr Real not_chosen = -std::numeric_limits<Real>::infinity();

void balance_loss_backward(Tape& tape, const Matrix& dy, const Tensor& scores, const Matrix& p,
                           const Matrix& dp) {
    Matrix each = repeat_row(dy(0, 0) * dp, rows(p));
    route_gates_backward(tape, each, scores, p);  // p is the gates, if every expert were chosen
}

}  // namespace

Routes top_routes(const Matrix& scores, Size active) {
    require(active > 0 && active <= columns(scores), "{} of {} experts cannot be active", active,
            columns(scores));
    Routes routes(columns(scores));
    Matrix left = scores;
    for (Size token = 0; token < rows(scores); ++token) {
        for (Size k = 0; k < active; ++k) {
            const auto best = std::max_element(&left(token, 0), &left(token, 0) + columns(left));
            routes[best - &left(token, 0)].push_back({token, 1});
            *best = not_chosen;
        }
    }
    return routes;
}

Tensor route_gates(const Tensor& scores, const Routes& routes) {
    Matrix chosen = filled(scores.rows(), scores.columns(), not_chosen);
    for (Size e = 0; e < routes.size(); ++e) {
        for (const Range token : routes[e]) {
            chosen(token.first, e) = scores.value()(token.first, e);
        }
    }
    const Matrix gates = softmax_rows(std::move(chosen));
    return taped(gates, route_gates_backward, scores, gates);
}

void route_gates_backward(Tape& tape, Matrix& dy, const Tensor& scores, const Matrix& gates) {
    for (Size token = 0; token < rows(dy); ++token) {
        softmax_backward(row(gates, token), row(dy, token));
    }
    tape.add_gradient(scores, std::move(dy));
}

Tensor mix_experts(const std::vector<Tensor>& outputs, const Tensor& gates, const Routes& routes) {
    Matrix y = zeros(gates.rows(), outputs.at(0).columns());
    for (Size e = 0; e < routes.size(); ++e) {
        for (Size i = 0; i < routes[e].size(); ++i) {
            const Size token = routes[e][i].first;
            xt::noalias(row(y, token)) += gates.value()(token, e) * row(outputs[e].value(), i);
        }
    }
    return taped(std::move(y), mix_experts_backward, outputs, gates, routes);
}

void mix_experts_backward(Tape& tape, const Matrix& dy, const std::vector<Tensor>& outputs,
                          const Tensor& gates, const Routes& routes) {
    Matrix& d_gates = tape.gradient(gates);
    for (Size e = 0; e < routes.size(); ++e) {
        for (Size i = 0; i < routes[e].size(); ++i) {
            const Size token = routes[e][i].first;
            xt::noalias(row(tape.gradient(outputs[e]), i)) +=
                gates.value()(token, e) * row(dy, token);
            d_gates(token, e) += row_dot(row(dy, token), row(outputs[e].value(), i));
        }
    }
}

Tensor balance_loss(const Tensor& scores, const Routes& routes, Real weight) {
    Matrix f = unfilled(1, routes.size());
    for (Size e = 0; e < routes.size(); ++e) {
        f(0, e) = static_cast<Real>(routes[e].size());
    }
    f /= row_sum(f);
    Matrix p = softmax_rows(scores.value());
    // The loss is a weighted sum of the entries of p, and these weights are also its gradient.
    Matrix dp = weight * static_cast<Real>(routes.size()) / static_cast<Real>(rows(p)) * f;
    const Real loss = row_sum(product(p, transposed(dp)));
    return taped(filled(1, 1, loss), balance_loss_backward, scores, std::move(p), std::move(dp));
}

}  // namespace clearhead
