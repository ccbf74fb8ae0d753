#include <cmath>
#include <string>
#include <vector>

#include "11-loss/confidence.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/files.hpp"
#include "support/support.hpp"

using namespace clearhead;
using test::check_close;

namespace {

// Σ exp(s) = 1 + e + e³ + 1 + e = 27.5221, whose logarithm is 3.3150.
Tensor example_logits() {
    return Tensor(Matrix{{0, 1, 3, 0, 1}});
}

void check_loss(const Tensor& loss, Real expected) {
    check_close(loss.value(), Matrix{{expected}}, 1e-4);
}

}  // namespace

TEST_CASE("cross-entropy is minus the log-probability of the right word", "[ch11]") {
    check_loss(cross_entropy(example_logits(), {2}), 0.3150F);  // 3.3150 − 3
    check_loss(cross_entropy(example_logits(), {3}), 3.3150F);  // 3.3150 − 0
}

TEST_CASE("a model that knows nothing pays log V", "[ch11]") {
    const Spread spread = GENERATE(Spread::all, Spread::others);
    check_loss(cross_entropy(Tensor(zeros(1, 1000)), {5}, {0.1F, spread}), 6.9078F);
}

TEST_CASE("smoothing over all classes, by hand", "[ch11]") {
    const Smoothing all{0.1F, Spread::all};
    check_close(smoothed_targets({2}, 5, all), Matrix{{0.02F, 0.02F, 0.92F, 0.02F, 0.02F}});
    // Σ t s = 0.92 · 3 + 0.02 · 2 = 2.8, and the entropy is −0.92 log 0.92 − 0.08 log 0.02 =
    // 0.3897.
    check_loss(cross_entropy(example_logits(), {2}, all), 0.5150F);
    check_loss(kl_divergence(example_logits(), {2}, all), 0.1253F);
}

TEST_CASE("smoothing over the wrong words, by hand", "[ch11]") {
    const Smoothing others{0.1F, Spread::others, true};
    // Σ t s = 0.9 · 3 + 2 / 30 = 2.7667, and the entropy is −0.9 log 0.9 + 0.1 log 30 = 0.4349.
    check_loss(cross_entropy(example_logits(), {2}, others), 0.5483F);
    check_loss(kl_divergence(example_logits(), {2}, others), 0.1134F);
}

TEST_CASE("the coursework's smoothed targets", "[ch11]") {
    constexpr Real e = 0.1333F;
    check_close(smoothed_targets({2, 1, 0, 3, 3}, 5, {0.4F, Spread::others, true}),
                Matrix{{0, e, 0.6F, e, e},
                       {0, 0.6F, e, e, e},
                       {0, 0, 0, 0, 0},
                       {0, e, e, 0.6F, e},
                       {0, e, e, 0.6F, e}},
                1e-4);
}

TEST_CASE("the coursework's KL loss rises again with over-confidence", "[ch11]") {
    CHECK(ch11::loss_at_odds(1, 0.1F) == Approx(0.9514).margin(1e-4));
    CHECK(ch11::loss_at_odds(27, 0.1F) == Approx(0).margin(1e-5));
    CHECK(ch11::loss_at_odds(99, 0.1F) == Approx(0.0544).margin(1e-4));
}

TEST_CASE("without padding, class 0 is a class like any other", "[ch11]") {
    const Smoothing smoothing{.epsilon = 0.4F, .spread = Spread::others, .padding = false};
    check_close(smoothed_targets({0, 2}, 3, smoothing),
                Matrix{{0.6F, 0.2F, 0.2F}, {0.2F, 0.2F, 0.6F}});
    check_loss(cross_entropy(example_logits(), {0}), 3.3150F);
}

TEST_CASE("rows are summed, padding is skipped, and the sum is divided", "[ch11]") {
    const Tensor logits(repeat_row(example_logits().value(), 3));
    check_loss(cross_entropy(logits, {2, pad_id, 3}, {.padding = true}, 2),
               1.8150F);  // (0.3150 + 3.3150) / 2
}

TEST_CASE("a loss over no padding, or over only padding, is finite", "[ch11]") {
    const Smoothing smoothing{0.1F, GENERATE(Spread::all, Spread::others), true};
    const Tensor logits(repeat_row(example_logits().value(), 2));
    for (const auto loss : {cross_entropy, kl_divergence}) {
        CHECK(std::isfinite(loss(logits, {2, 3}, smoothing, 2).value()(0, 0)));
        CHECK(loss(logits, {pad_id, pad_id}, smoothing, 1).value()(0, 0) == 0);
    }
}

TEST_CASE("scores of plus and minus 10,000 give a finite log-softmax and loss", "[ch11]") {
    const Tensor logits(Matrix{{0, 1e4F, -1e4F}});
    check_close(softmax_rows(logits.value()), Matrix{{0, 1, 0}});
    check_close(log_softmax_rows(logits.value()), Matrix{{-1e4F, 0, -2e4F}});
    check_loss(cross_entropy(logits, {1}), 0);
    check_loss(cross_entropy(logits, {2}), 2e4F);
}

TEST_CASE("the loss equals its definition on random logits", "[ch11]") {
    Random random(GENERATE(1U, 2U, 3U, 4U, 5U));
    const Smoothing smoothing{0.2F, GENERATE(Spread::all, Spread::others), GENERATE(true, false)};
    const Size classes = 3 + random.below(60);
    const Tensor logits(random_normal(3, classes, 2, random));
    const Ids targets = {random.below(classes), 0, 1 + random.below(classes - 1)};
    const Matrix t = smoothed_targets(targets, classes, smoothing);
    CHECK(row_sum(row(t, 2)) == Approx(1));
    check_loss(cross_entropy(logits, targets, smoothing),
               -row_dot(t, log_softmax_rows(logits.value())));
    CHECK(kl_divergence(logits, targets, smoothing).value()(0, 0) > 0);
}

TEST_CASE("a loss refuses what it cannot compute", "[ch11]") {
    const Tensor logits = example_logits();
    CHECK_THROWS_WITH(cross_entropy(logits, {5}), ContainsSubstring("no class 5 among 5"));
    CHECK_THROWS_WITH(cross_entropy(logits, {1, 2}), ContainsSubstring("must be 2x5"));
    CHECK_THROWS_WITH(cross_entropy(logits, {1}, {}, 0), ContainsSubstring("divided by 0"));
    CHECK_THROWS_WITH(cross_entropy(logits, {1}, {.epsilon = 1}), ContainsSubstring("below 1"));
    CHECK_THROWS_WITH(smoothed_targets({1}, 2, {0.1F, Spread::others, true}),
                      ContainsSubstring("no wrong one"));
}

TEST_CASE("the loss program prints the worked numbers and draws its figures", "[ch11]") {
    const test::ScratchFolder folder;
    const test::Outcome outcome = test::run("ch11", {"--figures", folder.path().string()});
    REQUIRE(outcome.status == 0);
    for (const char* number : {"0.3150", "0.5150", "0.1333", "0.6000", "0.9514", "0.0544"}) {
        CHECK_THAT(outcome.output, ContainsSubstring(number));
    }
    CHECK_THAT(read_file(folder / "targets.svg"), ContainsSubstring("0.13"));
    CHECK_THAT(read_file(folder / "confidence.svg"), ContainsSubstring("no smoothing"));
}

TEST_CASE("the loss program takes the reader's numbers, and refuses bad ones", "[ch11]") {
    CHECK_THAT(test::run("ch11", {"--logits", "-2,-2,-2,-2,-2", "--target", "4"}).output,
               ContainsSubstring("\"student\", and the loss is 1.6094"));  // log 5
    const std::vector<std::vector<std::string>> refused = {
        {"--logits", "1,2"}, {"--logits", "0,0,nan,0,0"}, {"--target", "5"}, {"--epsilon", "1"}};
    for (const auto& arguments : refused) {
        const test::Outcome outcome = test::run("ch11", arguments);
        CHECK(outcome.status != 0);
        CHECK(outcome.output.empty());
        CHECK_THAT(outcome.errors, ContainsSubstring(", not "));
    }
}
