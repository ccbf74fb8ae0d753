#include "by_hand.hpp"

#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"

namespace clearhead::ch35 {

Pass pass_with(const Matrix& h) {
    const Tensor states(h);
    const Tensor w({{1, 0}, {0, 0.5}});
    Pass pass{};
    Tape tape;
    const Tensor loss = tape.record([&] {
        const Tensor v = mean_rows(states, {{0, rows(h)}});
        const Tensor logits = linear(v, w, Tensor(zeros(1, 2), TensorRole::constant));
        pass.v = v.value();
        pass.p = softmax_rows(logits.value());
        return cross_entropy(logits, {1}, {}, 1);
    });
    tape.backward(loss);
    pass.loss = loss.value()(0, 0);
    pass.dh = tape.gradient(states);
    return pass;
}

void show_by_hand() {
    const Pass pass = pass_with({{1, 2}, {3, 0}, {2, 4}});
    print_heading("From three tokens to a label");
    print_matrix("v", pass.v);
    print_matrix("p", pass.p, {.columns = {"ham", "spam"}});
    print_matrix("loss", filled(1, 1, pass.loss));
    print_heading("And back");
    print_matrix("dH", pass.dh);
}

}  // namespace clearhead::ch35
