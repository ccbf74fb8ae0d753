// Chapter 40: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 40
// What you write stands in for its namesake in src/clearhead/ops/routing.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <limits>

#include "clearhead/ops/routing.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Routes top_routes(const Matrix& scores, Size active) {
    // Exercise router. Start from Routes routes(columns(scores)), which has an empty list for each
    // expert. Take the tokens in order. routes[e].push_back({token, 1}) sends one to expert e.
    fail("exercise router is not started");
}

Tensor route_gates(const Tensor& scores, const Routes& routes) {
    // Exercise router. Make a Matrix `gates`. softmax_rows turns a score of `not_chosen` into 0.
    // End with:
    // return taped(gates, route_gates_backward, scores, gates);
    fail("exercise router is not started");
}

Tensor mix_experts(const std::vector<Tensor>& outputs, const Tensor& gates, const Routes& routes) {
    // Exercise mix. Make a Matrix y with one row for each token. Row i of outputs[e] belongs to the
    // token routes[e][i].first. End with:
    // return taped(y, mix_experts_backward, outputs, gates, routes);
    fail("exercise mix is not started");
}

}  // namespace clearhead
