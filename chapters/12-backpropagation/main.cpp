// Chapter 12: gradients, from the tape and from finite differences.

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "12-backpropagation/softmax_rules.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/relu.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/gradient_check.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch12;

namespace {

/// An operation that changes nothing, and prints what passes through it in each direction.
Tensor watched(const std::string& name, const Tensor& x) {
    print_matrix(name, x.value());
    const auto backward = [name](Tape& tape, Matrix& dy, const Tensor& input) {
        print_matrix("d" + name, dy);
        tape.add_gradient(input, std::move(dy));
    };
    return taped(x.value(), backward, x);
}

void show_tape() {
    const Tensor x(Matrix{{1, 2}});
    const Tensor w(Matrix{{2, 1}, {1, -2}});
    const Tensor b(Matrix{{-1, 1}});
    const Tensor u(Matrix{{2}, {-3}});

    print_heading("Forward");
    Tape tape;
    const Tensor loss = tape.record([&] {
        const Tensor h = watched("h", linear(x, w, b));
        const Tensor r = watched("r", relu(h));
        const Tensor y = watched("y", x + r);
        return watched("L", linear(y, u, Tensor(zeros(1, 1))));
    });

    print_heading("Backward");
    tape.backward(loss);
    print_matrix("dW", tape.gradient(w));
    print_matrix("db", tape.gradient(b));
    print_matrix("dx", tape.gradient(x));
}

/// Scores whose softmax is [1/2, 1/4, 1/4].
Tensor example_scores() {
    return Tensor(Matrix{{std::log(2.0F), 0, 0}});
}

Matrix example_upstream() {
    return {{6, 0, 4}};
}

void show_softmax() {
    print_heading("Softmax");
    const Tensor s = example_scores();
    const Forward p = [&] { return taped_softmax(s, softmax_backward); };
    const Forward loss = [&] { return cross_entropy(s, {1}); };
    Matrix lines = unfilled(3, s.columns());
    paste(lines, p().value(), 0, 0);
    paste(lines, derived_gradient(p, s, example_upstream()), 1, 0);
    paste(lines, derived_gradient(loss, s, Matrix{{1}}), 2, 0);
    print_matrix("One softmax and two gradients", lines,
                 {.rows = {"p", "ds, for dp = [6, 0, 4]", "ds, if class 1 is right"}});
}

void show_attention() {
    print_heading("Attention");
    const Matrix q = {{1, 1, 0, 0}};
    const Matrix k = {{2, 0, 1, 0}, {0, 2, 0, 1}};
    const Matrix v = {{3, 1}, {1, 0}};
    const Matrix dz = {{2, 4}};
    const auto [dq, dk, dv] = attend_backward(dz, q, k, v, attend(q, k, v).weights);
    print_matrix("dQ", dq);
    print_matrix("dK", dk);
    print_matrix("dV", dv);
}

void show_layer_norm() {
    print_heading("Layer norm");
    const Tensor x(Matrix{{1, 1, 5, 5}});
    const Forward y = [&] { return layer_norm(x, Tensor(filled(1, 4, 1)), Tensor(zeros(1, 4))); };
    print_matrix("dx, for x = [1, 1, 5, 5] and dy = [8, 0, 0, 0]",
                 derived_gradient(y, x, Matrix{{8, 0, 0, 0}}));
}

/// How far a softmax rule is from central differences, as text.
std::string gap(SoftmaxRule rule, const Matrix& upstream, Real step) {
    const Tensor s = example_scores();
    const Forward p = [&] { return taped_softmax(s, rule); };
    return fmt::format("{:.3f}", largest_gap(derived_gradient(p, s, upstream),
                                             measured_gradient(p, s, upstream, step)));
}

void show_steps(const std::vector<Real>& steps) {
    print_heading("Finite differences");
    std::vector<Labels> table = {{"step", "largest gap"}};
    for (const Real step : steps) {
        table.push_back({fmt::format("{}", step), gap(softmax_backward, example_upstream(), step)});
    }
    print_table(table);
}

void show_wrong_rule() {
    print_heading("A check that checks nothing");
    const auto line = [](const std::string& name, const Matrix& upstream) {
        return Labels{name, gap(softmax_backward, upstream, 0.01F),
                      gap(forgetful_backward, upstream, 0.01F)};
    };
    print_table({{"upstream", "gap of the right rule", "gap of a wrong rule"},
                 line("[1, 1, 1]", filled(1, 3, 1)),
                 line("[6, 0, 4]", example_upstream())});
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<Real> steps = {2, 1, 0.5F, 0.01F, 1e-9F};
    CommandLine app("Chapter 12: which way should each weight move?");
    app.add_option("--steps", steps, "The step sizes to try for finite differences").delimiter(',');
    app.footer("Example: ch12 --steps 1e-3,1e-4,1e-5,1e-6");

    return run_program(app, argc, argv, [&] {
        for (const Real step : steps) {
            require(step > 0 && step <= 1e6, "a step must be above 0 and at most 1e6, not {}",
                    step);
        }
        show_tape();
        show_softmax();
        show_attention();
        show_layer_norm();
        show_steps(steps);
        show_wrong_rule();
    });
}
