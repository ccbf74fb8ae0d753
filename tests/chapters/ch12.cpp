// The examples worked by hand, and the tape itself. tests/gradients checks every rule numerically.

#include <cmath>
#include <limits>

#include "12-backpropagation/softmax_rules.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/relu.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/train/gradient_check.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::ch12;
using test::check_close;

TEST_CASE("a residual block, forward and backward by hand", "[ch12]") {
    const Tensor x(Matrix{{1, 2}});
    const Tensor w(Matrix{{2, 1}, {1, -2}});
    const Tensor b(Matrix{{-1, 1}});
    const Tensor u(Matrix{{2}, {-3}});
    Tape tape;
    const Tensor loss =
        tape.record([&] { return linear(x + relu(linear(x, w, b)), u, Tensor(zeros(1, 1))); });
    // h = [3, −2], r = [3, 0], y = [4, 2] and L = 8 − 6.
    check_close(loss.value(), Matrix{{2}});
    CHECK(tape.size() == 4);

    tape.backward(loss);
    // dy = uᵀ = [2, −3], and ReLU leaves dh = [2, 0].
    check_close(tape.gradient(u), Matrix{{4}, {2}});        // yᵀ
    check_close(tape.gradient(w), Matrix{{2, 0}, {4, 0}});  // xᵀ dh
    check_close(tape.gradient(b), Matrix{{2, 0}});          // dh
    check_close(tape.gradient(x), Matrix{{6, -1}});         // dy + dh Wᵀ = [2, −3] + [4, 2]
    CHECK(tape.size() == 0);
}

TEST_CASE("the gradients of softmax and of cross-entropy, by hand", "[ch12]") {
    const Tensor s(Matrix{{std::log(2.0F), 0, 0}});  // p = [1/2, 1/4, 1/4]
    // p · dp = 3 + 0 + 1 = 4, so ds = p ⊙ [2, −4, 0].
    const Forward p = [&] { return taped_softmax(s, softmax_backward); };
    check_close(derived_gradient(p, s, Matrix{{6, 0, 4}}), Matrix{{1, -1, 0}});
    // p − [0, 1, 0]
    const Forward loss = [&] { return cross_entropy(s, {1}); };
    check_close(derived_gradient(loss, s, Matrix{{1}}), Matrix{{0.5F, -0.75F, 0.25F}});
}

TEST_CASE("the loss's gradient is smoothed, divided, and 0 for padding", "[ch12]") {
    const Tensor s(zeros(2, 4));  // p = 1/4, and t = [0.05, 0.85, 0.05, 0.05]
    const Forward loss = [&] {
        return cross_entropy(s, {1, pad_id}, {.epsilon = 0.2F, .padding = true}, 2);
    };
    check_close(derived_gradient(loss, s, Matrix{{1}}),
                Matrix{{0.1F, -0.3F, 0.1F, 0.1F}, {0, 0, 0, 0}});
}

TEST_CASE("the gradient of attention, by hand", "[ch12]") {
    const Matrix q = {{1, 1, 0, 0}};
    const Matrix k = {{2, 0, 1, 0}, {0, 2, 0, 1}};
    const Matrix v = {{3, 1}, {1, 0}};
    const Matrix dz = {{2, 4}};
    // A = [1/2, 1/2], dA = dZ Vᵀ = [10, 2], dS = A ⊙ (dA − 6) = [2, −2], and dS / √4 = [1, −1].
    const auto [dq, dk, dv] = attend_backward(dz, q, k, v, attend(q, k, v).weights);
    check_close(dq, Matrix{{2, -2, 1, -1}});                // k₁ − k₂
    check_close(dk, Matrix{{1, 1, 0, 0}, {-1, -1, 0, 0}});  // q and −q
    check_close(dv, Matrix{{1, 2}, {1, 2}});                // dZ / 2 for each
}

TEST_CASE("a hidden key gets no gradient, and hiding every key gives no NaN", "[ch12]") {
    const Size visible = GENERATE(0U, 2U);
    Random random(1);
    const Matrix x = random_normal(3, 4, 1, random);
    const Matrix weights = attend(x, x, x, Mask::padding(visible)).weights;
    const auto [dq, dk, dv] = attend_backward(random_normal(3, 4, 1, random), x, x, x, weights);
    check_close(pick_rows(dk, {2}), zeros(1, 4), 0);
    check_close(pick_rows(dv, {2}), zeros(1, 4), 0);
    CHECK(std::isfinite(row_sum(dq)));
}

TEST_CASE("the gradient of layer norm, by hand", "[ch12]") {
    const Tensor x(Matrix{{1, 1, 5, 5}});  // σ = 2 and x̂ = [−1, −1, 1, 1]
    const Tensor gain(filled(1, 4, 1));
    const Tensor bias(zeros(1, 4));
    const Forward y = [&] { return layer_norm(x, gain, bias); };
    const Matrix dy = {{8, 0, 0, 0}};
    // mean(g) = 2 and mean(g ⊙ x̂) = −2, so dx = ([8, 0, 0, 0] − 2 + 2 x̂) / 2.
    check_close(derived_gradient(y, x, dy), Matrix{{2, -2, 0, 0}}, 1e-4);
    check_close(derived_gradient(y, gain, dy), Matrix{{-8, 0, 0, 0}}, 1e-4);
    check_close(derived_gradient(y, bias, dy), dy);
}

TEST_CASE("a token that occurs twice collects both gradients", "[ch12]") {
    const Tensor table(zeros(3, 4));  // √d_model = 2
    const Forward y = [&] { return embed({2, 0, 2}, table); };
    check_close(derived_gradient(y, table, filled(3, 4, 1)),
                Matrix{{2, 2, 2, 2}, {0, 0, 0, 0}, {4, 4, 4, 4}});
}

TEST_CASE("a tape notes only what runs inside record(), and its gradients add up", "[ch12]") {
    const Tensor x(Matrix{{1}});
    Tape tape;
    const Tensor outside = x + x;
    CHECK(tape.size() == 0);
    tape.backward(tape.record([&] { return outside + x; }));
    check_close(tape.gradient(x), Matrix{{1}});
    tape.backward(tape.record([&] { return x + x; }));
    check_close(tape.gradient(x), Matrix{{3}});
}

TEST_CASE("a tape refuses wrong shapes, and stops recording after an error", "[ch12]") {
    const Tensor x(zeros(1, 2));
    Tape tape;
    CHECK_THROWS_WITH(tape.backward(x), ContainsSubstring("a loss is 1x2"));
    CHECK_THROWS_WITH(tape.backward(x, zeros(2, 1)), ContainsSubstring("a gradient is 2x1"));
    CHECK_THROWS(tape.record([&] { return x + Tensor(zeros(3, 3)); }));
    CHECK(Tape::recording() == nullptr);
}

TEST_CASE("central differences measure a known slope and restore their input", "[ch12]") {
    const Tensor x(Matrix{{3}});
    const Forward square = [&] { return linear(x, x, Tensor(zeros(1, 1))); };
    check_close(measured_gradient(square, x, Matrix{{1}}, 1), Matrix{{6}});  // (16 − 4) / 2
    check_close(x.value(), Matrix{{3}}, 0);
    CHECK_THROWS_WITH(measured_gradient(square, x, Matrix{{1}}, 0), ContainsSubstring("above 0"));
}

TEST_CASE("a gap reports the worst entry, and never hides a NaN", "[ch12]") {
    CHECK(largest_gap(Matrix{{1, -3, 2}}, zeros(1, 3)) == 3);
    CHECK(
        std::isnan(largest_gap(Matrix{{std::numeric_limits<Real>::quiet_NaN(), 1}}, zeros(1, 2))));
}

TEST_CASE("the backpropagation program runs, and refuses a step of 0", "[ch12]") {
    const test::Outcome outcome = test::run("ch12");
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("6  -1"));
    CHECK_THAT(outcome.output, ContainsSubstring("-0.7500"));
    CHECK_THAT(outcome.output, ContainsSubstring("3.000"));  // the wrong rule's −4 against −1

    const test::Outcome refused = test::run("ch12", {"--steps", "0"});
    CHECK(refused.status != 0);
    CHECK_THAT(refused.errors, ContainsSubstring("above 0"));
}
