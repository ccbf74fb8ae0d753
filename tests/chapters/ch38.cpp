// Chapter 38: the policy gradient, advantages, and the task.
#include <set>

#include "38-rewards/learning.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "support/assistant.hpp"

using namespace clearhead;
using namespace clearhead::ch38;
using namespace clearhead::test;

namespace {

Matrix advantages_of(const std::vector<Real>& rewards) {
    return xt::adapt(group_advantages(rewards), std::array<Size, 2>{1, rewards.size()});
}

Ids digits(Ids numbers, const Ids& more) {
    for (TokenId& number : numbers) {
        number += zero_id;
    }
    numbers.insert(numbers.end(), more.begin(), more.end());
    return numbers;
}

}  // namespace

TEST_CASE("one success among four has the advantage √3", "[ch38]") {
    check_close(advantages_of({1, 0, 0, 0}), {{1.7321, -0.5774, -0.5774, -0.5774}}, 1e-4);
    check_close(advantages_of({110, 10, 10, 10}), advantages_of({1, 0, 0, 0}));
}

TEST_CASE("a group of equal rewards teaches nothing, even where their mean is rounded", "[ch38]") {
    check_close(advantages_of(std::vector<Real>(7, GENERATE(0.0F, 0.1F, 0.97F))), zeros(1, 7));
}

TEST_CASE("on average the policy gradient is the slope of the mean reward, whatever the baseline",
          "[ch38]") {
    // J = 0.9 p + 0.1 (1 − p) with p = 0.2, so dJ/ds = 0.8 · p (1 − p) = 0.128.
    const Real baseline = GENERATE(0.0F, 0.26F, 5.0F);
    const Tensor logits(repeat_row(xt::log(Matrix{{0.2, 0.8}}), 2));
    const std::vector<Real> weights{0.2F * (0.9F - baseline), 0.8F * (0.1F - baseline)};
    Tape tape;
    tape.backward(tape.record([&] {
        return reward_loss(log_probabilities(logits, Sentences(std::vector<Ids>{{0}, {1}})),
                           weights, 1);
    }));
    check_close(product(filled(1, 2, 1), tape.gradient(logits)), {{-0.128, 0.128}});
}

TEST_CASE("the loss and its gradient are PyTorch's", "[ch38]") {
    check_against_pytorch("reward_loss", [](const Tensor& log_p) {
        return reward_loss(log_p, group_advantages({1, 0, 0.25, 3}), 5);
    });
}

TEST_CASE("the checker looks only at the result", "[ch38]") {
    const Ids problem = digits({3, 5, 8, 1, 9, 4}, {equals_id});
    CHECK(running_sums(problem) == digits({3, 8, 6, 7, 6, 0}, {}));
    CHECK(right_result(problem, {so_id, zero_id, end_id}) == 1);
    CHECK(right_result(problem, digits({9, 9}, {so_id, zero_id, end_id})) == 1);
    CHECK(right_result(problem, digits({3, 8, 6, 7, 6, 0}, {so_id, zero_id + 1, end_id})) == 0);
    CHECK(right_result(problem, {so_id, zero_id}) == 0);  // it did not stop
    CHECK(careless(problem, {end_id}) > careless(problem, {so_id, zero_id, end_id}));
}

TEST_CASE("no unseen problem is ever trained on", "[ch38]") {
    Random random(1);
    std::set<Ids> unseen;
    for (Size i = 0; i < 3000; ++i) {
        unseen.insert(made_problem(random, true));
    }
    Size shared = 0;  // by chance alone, there would be about 30
    for (Size i = 0; i < 10000; ++i) {
        shared += unseen.count(made_problem(random));
    }
    CHECK(shared == 0);
}

TEST_CASE("the loop makes whatever is rewarded likelier", "[ch38]") {
    const TokenId wanted = GENERATE(zero_id + 7, so_id);
    const DecoderOnly model(
        {.vocabulary = vocabulary, .layers = 1, .layer = {.d_model = 16, .heads = 2, .d_ff = 16}});
    const Reward opens_with_it = [&](const Ids&, const Ids& answer) -> Real {
        return answer[0] == wanted;
    };
    learn_from_rewards(
        model, opens_with_it,
        {.steps = 25, .learning_rate = 0.03, .warmup = 0, .dropout = 0, .smoothing = 0},
        [](Size) {});
    Random random(2);
    const std::vector<Ids> answers = answers_to(model, grouped_problems(10, random, true), 1, 0);
    CHECK(std::ranges::count(answers, wanted, [](const Ids& answer) { return answer[0]; }) >
          60);  // of 80
}

TEST_CASE("the program of chapter 38 prints the worked example", "[ch38]") {
    CHECK_THAT(run("ch38", {"--by-hand"}).output,
               ContainsSubstring("-0.3464") && ContainsSubstring("-0.4330"));
}
