// Chapter 40: routing, mixing and balance. tests/library/published.cpp holds a tiny Granite against
// transformers.
#include "40-experts/by_hand.hpp"
#include "40-experts/loads.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/layers/experts.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/assistant.hpp"

using namespace clearhead;
using namespace clearhead::test;

TEST_CASE("one token goes to two of three experts, and the router learns which was better",
          "[ch40]") {
    const ch40::Pass pass = ch40::pass_with({{2, 0, 1}}, 2);
    check_close(pass.gates, {{0.7311, 0, 0.2689}}, 1e-4);
    check_close(pass.y, {{1.5379, 1.4621}}, 1e-4);
    check_close(pass.d_scores, {{-0.3932, 0, 0.3932}}, 1e-4);
    check_close(ch40::pass_with({{2, 0, 1}}, 1).d_scores, zeros(1, 3));
}

TEST_CASE("the balance loss is 1 for even loads, and pushes tokens away from a busy expert",
          "[ch40]") {
    const Tensor crowded(xt::log(Matrix{{0.9, 0.1}, {0.7, 0.3}}));
    Tape tape;
    const Tensor loss =
        tape.record([&] { return balance_loss(crowded, top_routes(crowded.value(), 1), 1); });
    tape.backward(loss);
    CHECK(loss.value()(0, 0) == Approx(1.6));
    check_close(tape.gradient(crowded), {{0.09, -0.09}, {0.21, -0.21}});
    const Tensor even(xt::log(Matrix{{0.9, 0.1}, {0.3, 0.7}}));
    CHECK(balance_loss(even, top_routes(even.value(), 1), 1).value()(0, 0) == Approx(1));
}

TEST_CASE("the gates, the balance loss and their gradients are PyTorch's", "[ch40]") {
    check_against_pytorch("route_gates",
                          [](const Tensor& s) { return route_gates(s, top_routes(s.value(), 2)); });
    check_against_pytorch("balance_loss", [](const Tensor& s) {
        return balance_loss(s, top_routes(s.value(), 2), 0.3F);
    });
}

TEST_CASE("each token gets what its own experts make of it alone", "[ch40]") {
    const Experts layer(Parameters(), {.d_model = 4, .d_ff = 3, .experts = 5, .active_experts = 2});
    Random random(1);
    const Matrix x = random_normal(6, 4, 1, random);
    const Matrix y = layer(Tensor(x)).value();
    for (Size token = 0; token < rows(x); ++token) {
        const Tensor own(pick_rows(x, {token}));
        const Matrix s = layer.router(own).value();
        std::vector<Size> order{0, 1, 2, 3, 4};
        std::ranges::sort(order, std::greater(), [&](Size e) { return s(0, e); });
        const Real first = 1 / (1 + std::exp(s(0, order[1]) - s(0, order[0])));
        check_close(pick_rows(y, {token}), first * layer.experts[order[0]](own).value() +
                                               (1 - first) * layer.experts[order[1]](own).value());
    }
}

TEST_CASE("training with the balance loss spreads the tokens, and the model is saved whole",
          "[ch40]") {
    Examples examples(8);
    Random random(1);
    for (Example& example : examples) {
        example.target.resize(16);
        std::ranges::generate(example.target, [&] { return 4 + random.below(40); });
    }
    const TextModel model{DecoderOnly(
        {.vocabulary = 44,
         .layers = 1,
         .layer = {.d_model = 8, .heads = 2, .d_ff = 4, .experts = 4, .active_experts = 1}})};
    REQUIRE(row_max(ch40::loads_on(model, examples)) > 0.45);
    train(
        model.model(), {examples},
        {.steps = 60, .learning_rate = 0.02, .warmup = 0, .dropout = 0, .threads = 1, .balance = 1},
        {.quiet = true});
    CHECK(row_max(ch40::loads_on(model, examples)) < 0.35);

    const ScratchFolder folder;
    save_text_model(model, folder.path());
    check_close(ch40::loads_on(open_model(folder.path()), examples),
                ch40::loads_on(model, examples), 0);
    CHECK_THAT(read_file(folder / "config.json"), ContainsSubstring("\"format_version\": 3"));
}

TEST_CASE("the difference between two texts is the share of the routes that must move", "[ch40]") {
    CHECK(ch40::differences({{1, 0.5, 0.5, 0}}, {{1, 0, 0.5, 0.5}}).at(0) == Approx(0.25));
}

TEST_CASE("the program of chapter 40 prints the worked example", "[ch40]") {
    CHECK_THAT(run("ch40", {"--by-hand"}).output,
               ContainsSubstring("0.3932") && ContainsSubstring("loss 1.60"));
}
