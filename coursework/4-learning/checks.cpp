// The checks of assignment 4: numbers that you can redo by hand, and finite differences.
#include <cmath>

#include "clearhead/ops/add.hpp"
#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/packed_attention.hpp"
#include "clearhead/ops/relu.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/ops/unembed.hpp"
#include "clearhead/train/clip.hpp"
#include "clearhead/train/schedule.hpp"
#include "gradients.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

Matrix three_shares(const Smoothing& smoothing, Size classes) {
    const auto [right, wrong, first] = target_shares(smoothing, classes);
    return numbers({right, wrong, first});
}

/// Logits whose softmax is [0.1, 0.2, 0.7] in every row.
Matrix three_classes(Size tokens) {
    return repeat_row(numbers({0, std::log(2), std::log(7)}), tokens);
}

struct LossAndSlope {
    Matrix loss;
    Matrix slope;
};

LossAndSlope loss_of(const Matrix& scores, const Ids& targets, const Smoothing& smoothing = {},
                     Real divisor = 1) {
    Tape tape;
    const Tensor logits(scores);
    const Tensor loss =
        tape.record([&] { return cross_entropy(logits, targets, smoothing, divisor); });
    tape.backward(loss);
    return {loss.value(), tape.gradient(logits)};
}

/// The weight after one step for each gradient, at a rate of 0.1.
Matrix after_adam(const Matrix& start, const std::vector<Matrix>& gradients,
                  const AdamSettings& settings = {}) {
    const Parameters parameters;
    const Tensor weight = parameters.add("weight", start);
    Adam adam(parameters, settings);
    for (const Matrix& gradient : gradients) {
        adam.step({gradient}, 0.1);
    }
    return weight.value();
}

}  // namespace

CHECK_EXERCISE("shares", "the right class, a wrong one and class 0, for five classes") {
    expect("With ε = 0.4 over all", three_shares({0.4, Spread::all}, 5),
           numbers({0.68, 0.08, 0.08}),
           {{numbers({0.6, 0.08, 0.08}), "the right class misses its own share of ε"}});
    expect("With ε = 0.4 over the others", three_shares({0.4, Spread::others, true}, 5),
           numbers({0.6, 0.1333, 0}),
           {{numbers({0.6, 0.1, 0}), "padding is counted among the classes that share ε"}});
    expect("The same with no padding", three_shares({0.4, Spread::others, false}, 5),
           numbers({0.6, 0.1, 0.1}));
    expect("With ε = 0, for two classes", three_shares({0, Spread::others, true}, 2),
           numbers({1, 0, 0}));
}

CHECK_EXERCISE("loss", "the prediction 0.1, 0.2, 0.7, when class 2 is right") {
    const auto [loss, slope] = loss_of(three_classes(1), {2});
    expect("The loss", loss, numbers({0.3567}),  // −log 0.7
           {{numbers({-0.3567}), "the minus sign is missing"}});
    expect("The slope", slope, numbers({0.1, 0.2, -0.3}),
           {{numbers({-0.1, -0.2, 0.3}), "this points downhill. A gradient points uphill"},
            {zeros(1, 3), "the function does not end with the taped(...) line of its hint"}});
}

CHECK_EXERCISE("loss", "the targets 2, padding and 1, with a divisor of 2") {
    const auto [loss, slope] = loss_of(three_classes(3), {2, pad_id, 1}, {.padding = true}, 2);
    expect("The loss", loss, numbers({0.9831}),  // −(log 0.7 + log 0.2) / 2
           {{numbers({2.1343}), "the padding's row is counted"},
            {numbers({1.9661}), "the divisor is not applied"}});
    expect("The slope", slope, {{0.05, 0.1, -0.15}, {0, 0, 0}, {0.05, -0.4, 0.35}},
           {{Matrix{{0.1, 0.2, -0.3}, {0, 0, 0}, {0.1, -0.8, 0.7}}, "the divisor is not applied"}});
}

CHECK_EXERCISE("loss", "a smoothed target, and huge logits") {
    const auto [loss, slope] = loss_of(three_classes(1), {2}, {.epsilon = 0.3});
    expect("The loss for the target 0.1, 0.1, 0.8", loss, numbers({0.6765}));
    expect("Its slope", slope, numbers({0, 0.1, -0.1}));
    const std::string underflow = "a probability was rounded to 0 before its logarithm was taken";
    expect("The loss of 1000, 0, −1000 for class 1", loss_of(numbers({1000, 0, -1000}), {1}).loss,
           numbers({1000}),
           {{numbers({infinity}), underflow}, {numbers({not_a_number}), underflow}});
}

CHECK_EXERCISE("linear-gradient", "two tokens from width 2 to 3, and then the same again") {
    const Tensor x({{1, 2}, {3, 4}});
    const Tensor w({{1, 0, 2}, {0, 1, 1}});
    const Tensor b(zeros(1, 3));
    const Matrix dy{{1, 0, 1}, {0, 2, 1}};
    Tape tape;
    linear_backward(tape, dy, x, w, b);
    expect("dx", tape.gradient(x), {{3, 1}, {2, 3}});
    expect("dW", tape.gradient(w), {{1, 6, 4}, {2, 8, 6}});
    expect("db", tape.gradient(b), numbers({1, 2, 2}),
           {{numbers({0.5, 1, 1}), "the rows are averaged. The loss has done any dividing"}});
    linear_backward(tape, dy, x, w, b);
    const std::string overwritten = "the gradient is overwritten. It must be added to";
    expect("dx after both", tape.gradient(x), {{6, 2}, {4, 6}},
           {{Matrix{{3, 1}, {2, 3}}, overwritten}});
    expect("dW after both", tape.gradient(w), {{2, 12, 8}, {4, 16, 12}});
    expect("db after both", tape.gradient(b), numbers({2, 4, 4}));
}

CHECK_EXERCISE("linear-gradient", "a table that is used twice, against finite differences") {
    const Tensor x(any_matrix(2, 3));
    const Tensor table(any_matrix(4, 3));
    const auto forward = [&] { return unembed(x, table) + unembed(x, table); };
    expect_gradient("dx", forward, x);
    expect_gradient("The table's gradient", forward, table);
}

CHECK_EXERCISE("softmax-gradient", "p = 0.5, 0.3, 0.2 and dL/dp = 1, 2, 4") {
    const Matrix p = numbers({0.5, 0.3, 0.2});
    Matrix gradient = numbers({1, 2, 4});
    softmax_backward(row(p, 0), row(gradient, 0));
    expect("dL/ds", gradient, numbers({-0.45, 0.03, 0.42}),  // p · dL/dp = 1.9
           {{numbers({-0.9, 0.1, 2.1}), "the last factor, p, is missing"},
            {numbers({0.25, 0.42, 0.64}), "a score moves every weight, and not only its own"},
            {numbers({-0.6667, -0.1, 0.3333}), "the average must be weighted by p"}});
}

CHECK_EXERCISE("attention-gradient", "one query that gives half to each of two keys, d_k = 4") {
    // The weights' gradient is [4, 0], and that of the divided scores [1, −1].
    const auto [dq, dk, dv] =
        attend_backward(numbers({1}), numbers({0, 0, 2, 0}), Matrix{{2, 0, 0, 0}, {0, 4, 0, 0}},
                        transposed(numbers({4, 0})), numbers({0.5, 0.5}));
    expect("dV", dv, filled(2, 1, 0.5));
    expect("dQ", dq, numbers({1, -2, 0, 0}),
           {{numbers({2, -4, 0, 0}), "the division by √d_k is missing on the way back"},
            {numbers({4, 0, 0, 0}), "the softmax is missing on the way back"}});
    expect("dK", dk, {{0, 0, 1, 0}, {0, 0, -1, 0}});
}

CHECK_EXERCISE("attention-gradient", "three words under a mask, against finite differences") {
    const Tensor q(any_matrix(3, 4));
    const Tensor k(any_matrix(3, 4));
    const Tensor v(any_matrix(3, 2));
    const Scope scope = one_sentence(3, 3, Mask::causal());
    const auto forward = [&] { return packed_attention(q, k, v, 1, scope); };
    expect_gradient("dV", forward, v);
    expect_gradient("dQ", forward, q);
    expect_gradient("dK", forward, k);
}

CHECK_EXERCISE("norm-gradient", "a norm that is used twice, against finite differences") {
    const Tensor x({{1, 2, 3, 4}, {3, -1, 0, 5}});
    const Tensor gain(numbers({1, 2, -1, 0.5}));
    const Tensor bias(zeros(1, 4));
    const auto forward = [&] { return layer_norm(x, gain, bias) + layer_norm(x, gain, bias); };
    expect_gradient("The bias's gradient", forward, bias);
    expect_gradient("The gain's gradient", forward, gain);
    expect_gradient("dx", forward, x);
}

CHECK_EXERCISE("adam", "two steps from 1 and −2, at a rate of 0.1") {
    const Matrix start = numbers({1, -2});
    expect("The weights after one", after_adam(start, {numbers({0.5, -4})}), numbers({0.9, -1.9}),
           {{numbers({0.9293, -1.9293}), "neither average is corrected for starting at 0"},
            {numbers({0.2929, -1.2929}), "v is not corrected for starting at 0"},
            {numbers({0.99, -1.99}), "m is not corrected for starting at 0"},
            {numbers({1.1, -2.1}), "the step goes uphill"},
            {start, "a copy of the matrix is changed, and not the weight's own"}});
    // The first weight now has m = 0.045 and v = 0.0049, which are divided by 0.19 and 0.0396.
    expect("The weights after two", after_adam(start, {numbers({0.5, -4}), numbers({0, -4})}),
           numbers({0.8327, -1.8}));
}

CHECK_EXERCISE("adam", "ε and weight decay") {
    expect("A step from 0 with g = 1 and ε = 1",
           after_adam(zeros(1, 1), {numbers({1})}, {.epsilon = 1}), numbers({-0.05}),
           {{numbers({-0.0707}), "ε is inside the root. Adam's is outside"}});
    expect("A matrix of ones, with g = 0 and a decay of 0.5",
           after_adam(filled(2, 2, 1), {zeros(2, 2)}, {.weight_decay = 0.5}), filled(2, 2, 0.95));
    expect("A single row of them",
           after_adam(filled(1, 2, 1), {zeros(1, 2)}, {.weight_decay = 0.5}), filled(1, 2, 1));
}

CHECK_EXERCISE("bug", "from a table through a ReLU, against finite differences") {
    const Tensor table({{1, -2, 3, -1}, {-1, 2, 1, -3}, {2, 1, -2, 1}});
    expect_gradient(
        "The table's gradient",
        [&] {
            return relu(embed({2, 0, 1, 2}, table));
        },
        table);
}

CHECK_EXERCISE("bug", "what reaches the optimiser") {
    const Schedule schedule{.decay = Decay::paper, .peak = 1, .warmup = 100};
    expect("The rates at steps 50, 100 and 400",
           numbers({schedule(50), schedule(100), schedule(400)}), numbers({0.5, 1, 0.5}));
    Gradients gradients{numbers({6, 8})};
    clip_gradients(gradients, 5);
    expect("The gradient 6, 8 under a limit of 5", gradients[0], numbers({3, 4}));
}
