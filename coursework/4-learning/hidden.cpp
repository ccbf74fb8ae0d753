// The teacher's checks of assignment 4: made-up inputs, against finite differences and plain loops.
#include <cmath>

#include "12-backpropagation/softmax_rules.hpp"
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

constexpr Size learning_trials = 16;

Smoothing any_smoothing() {
    return {static_cast<Real>(any_size(0, 9)) / 10,
            any_size(0, 1) == 0 ? Spread::all : Spread::others, any_size(0, 1) == 0};
}

void expect_gradients(const Forward& forward, const std::vector<Tensor>& tensors) {
    for (const Tensor& tensor : tensors) {
        expect_gradient("A gradient", forward, tensor);
    }
}

}  // namespace

CHECK_EXERCISE("shares", "many settings: the shares add up to 1, and each is as defined") {
    for (Size trial = 0; trial < learning_trials; ++trial) {
        const Smoothing smoothing = any_smoothing();
        const Size classes = any_size(3, 12);
        const auto [right, wrong, first] = target_shares(smoothing, classes);
        const bool all = smoothing.spread == Spread::all;
        expect("The total, the right class's share and class 0's",
               numbers({right + first + wrong * static_cast<double>(classes - 2), right, first}),
               numbers({1, 1 - smoothing.epsilon + (all ? wrong : 0),
                        smoothing.padding && !all ? 0 : wrong}));
    }
}

CHECK_EXERCISE("loss", "many settings, against −Σ t log p and finite differences") {
    for (Size trial = 0; trial < learning_trials; ++trial) {
        const Smoothing smoothing = any_smoothing();
        const Tensor logits(any_matrix(3, any_size(3, 6), 2));
        const Ids targets{any_size(0, 2), 0, logits.columns() - 1};
        const auto divisor = static_cast<Real>(any_size(1, 7));
        const auto forward = [&] { return cross_entropy(logits, targets, smoothing, divisor); };
        const Matrix t = smoothed_targets(targets, logits.columns(), smoothing);
        expect("The loss", forward().value(),
               numbers({-row_dot(t, log_softmax_rows(logits.value())) / divisor}));
        expect_gradient("The slope", forward, logits);
    }
}

CHECK_EXERCISE("linear-gradient", "square weights, used twice") {
    const Tensor x(any_matrix(3, 3, 0.5));
    const Tensor w(any_matrix(3, 3, 0.5));
    const Tensor b(any_matrix(1, 3, 0.5));
    expect_gradients([&] { return unembed(linear(linear(x, w, b), w, b), w); }, {x, w, b});
}

CHECK_EXERCISE("softmax-gradient", "rows of many lengths") {
    for (const Size length : {Size{1}, Size{2}, any_size(4, 12)}) {
        const Tensor scores(any_matrix(2, length));
        expect_gradients([&] { return ch12::taped_softmax(scores, softmax_backward); }, {scores});
    }
}

CHECK_EXERCISE("attention-gradient", "two heads, with fewer queries than keys") {
    const Tensor q(any_matrix(3, 2 * any_size(2, 3)));
    const Tensor k(any_matrix(5, q.columns()));
    const Tensor v(any_matrix(5, 8));
    const Scope scope = one_sentence(3, 5, Mask::padding(4));
    expect_gradients([&] { return packed_attention(q, k, v, 2, scope); }, {q, k, v});
}

CHECK_EXERCISE("norm-gradient", "another shape") {
    const Tensor x(any_matrix(3, any_size(6, 9), 2));
    const Tensor gain(any_matrix(1, x.columns()));
    const Tensor bias(any_matrix(1, x.columns()));
    expect_gradients([&] { return layer_norm(x, gain, bias); }, {x, gain, bias});
}

CHECK_EXERCISE("adam", "five steps of two weights, with other settings") {
    const AdamSettings settings{.beta1 = 0.7, .beta2 = 0.9, .epsilon = 0.1, .weight_decay = 0.2};
    const Parameters parameters;
    std::vector<Matrix> w{any_matrix(1, 3), any_matrix(2, 3)};
    const std::vector<Tensor> learnt{parameters.add("bias", w[0]), parameters.add("weight", w[1])};
    Adam adam(parameters, settings);
    std::vector<Gradients> history;
    for (Size step = 1; step <= 5; ++step) {
        history.push_back({any_matrix(1, 3), any_matrix(2, 3)});
        adam.step(history.back(), 0.5);
        for (Size i = 0; i < 2; ++i) {
            for (Size entry = 0; entry < w[i].size(); ++entry) {
                // A corrected average is a weighted mean of the whole history.
                const auto average = [&](double beta, double power) {
                    double total = 0;
                    double weights = 0;
                    for (const Gradients& past : history) {
                        total = total * beta + std::pow(past[i].flat(entry), power);
                        weights = weights * beta + 1;
                    }
                    return total / weights;
                };
                const double move = 0.5 * average(0.7, 1) / (std::sqrt(average(0.9, 2)) + 0.1);
                w[i].flat(entry) = static_cast<Real>((i == 0 ? 1 : 0.9) * w[i].flat(entry) - move);
            }
            expect("A weight", learnt[i].value(), w[i]);
        }
    }
}

CHECK_EXERCISE("bug", "other tokens, steps and gradients") {
    const Tensor table(xt::floor(any_matrix(4, 5, 2)) + Real{0.5});  // clear of the ReLU's corner
    expect_gradients([&] { return relu(embed({1, 3, 1, 0, 1}, table)); }, {table});
    const Schedule schedule{.decay = Decay::paper, .peak = 6, .warmup = 10};
    expect("The rates", numbers({schedule(1), schedule(90), schedule(360)}), numbers({0.6, 2, 1}));
    Gradients gradients{numbers({3, 4}), numbers({12})};
    expect("The length", numbers({clip_gradients(gradients, 1.3)}), numbers({13}));
    expect("The first gradient", gradients[0], numbers({0.3, 0.4}));
}
