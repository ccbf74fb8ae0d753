#include "by_hand.hpp"

#include "clearhead/ops/routing.hpp"
#include "clearhead/report/print.hpp"

namespace clearhead::ch40 {

Pass pass_with(const Matrix& scores, Size active) {
    require_shape(scores, 1, 3, "--scores");
    const Tensor s(scores);
    const Routes routes = top_routes(scores, active);
    const std::vector<Tensor> outputs{Tensor(Matrix{{1, 2}}), Tensor(Matrix{{9, 9}}),
                                      Tensor(Matrix{{3, 0}})};
    Pass pass;
    Tape tape;
    const Tensor y = tape.record([&] {
        const Tensor gates = route_gates(s, routes);
        pass.gates = gates.value();
        return mix_experts(outputs, gates, routes);
    });
    tape.backward(y, {{1, 0}});
    pass.y = y.value();
    pass.d_scores = tape.gradient(s);
    return pass;
}

void show_by_hand(const Matrix& scores, Size active) {
    const Pass pass = pass_with(scores, active);
    print_heading("One token");
    print_matrix("gates", pass.gates);
    print_matrix("y", pass.y);
    print_heading("The router's gradient");
    print_matrix("ds", pass.d_scores);

    print_heading("Balance");
    for (const Matrix& p : {Matrix{{0.9, 0.1}, {0.7, 0.3}}, Matrix{{0.9, 0.1}, {0.3, 0.7}}}) {
        const Tensor s(xt::log(p));
        Tape tape;
        const Tensor loss =
            tape.record([&] { return balance_loss(s, top_routes(s.value(), 1), 1); });
        tape.backward(loss);
        print_matrix(fmt::format("loss {:.2f}, and ds", loss.value()(0, 0)), tape.gradient(s),
                     {.decimals = 2});
    }
}

}  // namespace clearhead::ch40
