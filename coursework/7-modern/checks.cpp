// The checks of assignment 7. Most numbers are those worked by hand in chapter 28.
#include "caching.hpp"
#include "clearhead/layers/feed_forward.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/gelu.hpp"
#include "clearhead/ops/grouped_attention.hpp"
#include "clearhead/ops/rms_norm.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("rms-norm", "the row 1, 1, 3, 5, whose r is 3") {
    const Tensor x(numbers({1, 1, 3, 5}));
    expect(
        "The result", rms_norm(x, Tensor(filled(1, 4, 1)), 0).value(),
        numbers({0.3333, 0.3333, 1, 1.6667}),
        {{numbers({0.1667, 0.1667, 0.5, 0.8333}), "r is from the squares' sum, not their mean"},
         {numbers({-0.9045, -0.9045, 0.3015, 1.5076}), "the mean is subtracted, as in layer norm"},
         {numbers({3, 3, 9, 15}), "the row is multiplied by r. inverse_rms must return 1 / r"}});
    expect("With ε = 7 and the gain 4, 8, 4, 8",
           rms_norm(x, Tensor(numbers({4, 8, 4, 8})), 7).value(), numbers({1, 2, 3, 10}),
           {{numbers({0.4, 0.8, 1.2, 4}), "ε is outside the root"},
            {numbers({0.25, 0.25, 0.75, 1.25}), "the gain is not used"}});
}

CHECK_EXERCISE("rms-norm", "two tokens, each with its own r") {
    expect("The result", rms_norm(Tensor({{2, -2}, {1, 7}}), Tensor(numbers({1, 10})), 0).value(),
           {{1, -10}, {0.2, 14}});
}

CHECK_EXERCISE("rms-gradient", "the row 1, 7, whose r is 5") {
    // x̂ = [0.2, 1.4] and dx̂ = [10, 0], so dx = ([10, 0] − x̂ · 2 / 2) / 5.
    Tape tape;
    const Tensor x(numbers({1, 7}));
    const Tensor gain(numbers({2, 3}));
    Matrix dy = numbers({5, 0});
    rms_norm_backward(tape, dy, x, gain, 0);
    expect("dx", tape.gradient(x), numbers({1.96, -0.28}),
           {{numbers({2, 0}), "the path through r is missing"},
            {numbers({0.98, -0.14}), "the gain is left out"}});
    expect("The gain's gradient", tape.gradient(gain), numbers({1, 0}),
           {{numbers({5, 0}), "the gain multiplies x̂, and not x or 1"}});
}

CHECK_EXERCISE("swiglu", "the gates 2 and −1, and the values 3 and 4") {
    expect("SiLU", silu(Tensor(numbers({2, -1}))).value(), numbers({1.7616, -0.2689}),
           {{numbers({0.8808, 0.2689}), "this is the sigmoid alone"}});
    expect("SwiGLU", gated<silu>(Tensor(numbers({2, -1, 3, 4}))).value(),
           numbers({5.2848, -1.0758}));
}

CHECK_EXERCISE("swiglu", "their gradients") {
    Tape tape;
    const Tensor gates(numbers({2, -1}));
    Matrix dy = numbers({1, 10});
    silu_backward(tape, dy, gates);
    expect("SiLU's dx", tape.gradient(gates), numbers({1.0908, 0.7233}),
           {{numbers({0.8808, 2.6894}), "the product rule has a second term"},
            {numbers({1.0908, 0.0723}), "the slope is not multiplied by dy"}});
    const Tensor a(numbers({2, -1}));
    const Tensor b(numbers({3, 4}));
    times_backward(tape, numbers({1, 10}), a, b);
    expect("The first factor's gradient", tape.gradient(a), numbers({3, 40}),
           {{numbers({2, -10}), "each factor needs the other one, and not itself"}});
    expect("The second factor's gradient", tape.gradient(b), numbers({2, -10}));
}

CHECK_EXERCISE("groups", "four heads in two groups") {
    const Matrix keys = numbers({10, 11, 20, 21});
    std::vector<double> firsts(4);
    for (Size head = 0; head < 4; ++head) {
        firsts[head] = shared_columns(keys, head, 4, 2).copy()(0, 0);
    }
    expect("The first entry of each head's keys", numbers(firsts), numbers({10, 10, 20, 20}),
           {{numbers({10, 20, 10, 20}), "the heads take turns. A group is made of neighbours"}});
}

CHECK_EXERCISE("groups", "two heads that share the keys 2 and 0, and the values 10 and 20") {
    Scope scope = one_sentence(1, 2);
    AttentionLog log;
    scope.group = 2;
    scope.log = &log;
    const Matrix k = transposed(numbers({2, 0})).copy();
    const Heads heads =
        attend_groups(numbers({1, -1}), k, transposed(numbers({10, 20})).copy(), 2, scope);
    expect("Z", heads.z, numbers({11.192, 18.808}),
           {{numbers({11.192, 11.192}), "the heads share their queries too. Each has its own"}});
    expect_that(heads.weights.size() == 2, "There must be weights for each of the two heads");
    expect("The second head's weights", heads.weights[1], numbers({0.1192, 0.8808}));
}

CHECK_EXERCISE("append", "a prompt of two tokens, and then one more") {
    Cached head(2, 1, false);
    head.step({0}, {{1, 2}, {3, 4}}, {{10, 20}, {30, 40}});
    expect("The keys", head.keys[0], {{1, 2}, {3, 4}});
    head.step({0}, numbers({5, 6}), numbers({50, 60}));
    expect("The keys after one more", head.keys[0], {{1, 2}, {3, 4}, {5, 6}},
           {{Matrix{{5, 6}, {3, 4}, {0, 0}}, "the new row is written first, and not last"},
            {Matrix{{1, 2}, {3, 4}, {0, 0}}, "places_[i].count already includes the new rows"}});
}

CHECK_EXERCISE("cache", "two steps, of which the second forks") {
    Cached head(2, 1, false);
    head.step({0}, numbers({1, 2}), numbers({10, 20}));
    head.step({0, 0}, {{3, 4}, {5, 6}}, {{30, 40}, {50, 60}});
    expect("The second hypothesis's keys", head.keys[1], {{1, 2}, {5, 6}},
           {{Matrix{{10, 20}, {50, 60}}, "keys and values go into one store"}});
    expect("Its values", head.values[1], {{10, 20}, {50, 60}});
}

CHECK_EXERCISE("cache", "with RoPE, which turns a pair by 1 radian at position 1") {
    Cached head(2, 1, true);
    head.step({0}, numbers({1, 0}), numbers({1, 0}));
    head.step({0}, numbers({1, 0}), numbers({1, 0}));
    expect("The keys", head.keys[0], {{1, 0}, {0.5403, 0.8415}},
           {{Matrix{{1, 0}, {1, 0}}, "the keys are not turned by their positions"},
            {Matrix{{1, 0}, {-0.4161, 0.9093}},
             "the keys are turned twice. Turn only the new ones, before the cache gets them"}});
    expect("The query", head.queries, numbers({0.5403, 0.8415}));
    expect("The values", head.values[0], {{1, 0}, {1, 0}});
}

CHECK_EXERCISE("bug", "the activations, and the position of a fourth token") {
    expect("GELU", gelu(Tensor(numbers({-1, 2}))).value(), numbers({-0.1587, 1.9545}));
    const auto llamas = activation_of({.activation = ActivationKind::silu, .gated = true});
    expect("Llama's hidden units", llamas(Tensor(numbers({2, -1, 3, 4}))).value(),
           numbers({5.2848, -1.0758}));
    expect("The position", whole_numbers({position_after(3)}), numbers({3}));
}
