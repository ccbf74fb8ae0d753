// Chapter 34: Muon, learning both ways, and R-Drop.
#include <cmath>
#include <numeric>

#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/disagreement.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/tensor/block.hpp"
#include "clearhead/train/both_ways.hpp"
#include "clearhead/train/muon.hpp"
#include "clearhead/train/r_drop.hpp"
#include "support/support.hpp"

using namespace clearhead;
using test::check_close;

namespace {

const Matrix worked_gradient{{31, 17}, {17, 31}};
const Matrix after_one_round{{0.8008, -0.0623}, {-0.0623, 0.8008}};

ModelConfig small_model() {
    return {.vocabulary = 14,
            .encoder_layers = 1,
            .decoder_layers = 1,
            .layer = {.d_model = 8, .heads = 2, .d_ff = 12}};
}

/// Sources of two tokens, and targets of four.
Examples uneven_pairs(Size count) {
    Examples examples;
    for (Size i = 0; i < count; ++i) {
        examples.push_back({{4 + i % 10, end_id}, {13 - i % 10, 5, 6, end_id}});
    }
    return examples;
}

Batch all_of(const Examples& examples) {
    Batch batch(examples.size());
    std::iota(batch.begin(), batch.end(), Size{0});
    return batch;
}

}  // namespace

TEST_CASE("one round on the worked gradient", "[ch34]") {
    check_close(orthogonalised(worked_gradient, 0), {{0.62, 0.34}, {0.34, 0.62}});
    check_close(orthogonalised(worked_gradient, 1), after_one_round, 1e-4);
    check_close(orthogonalised(Real{1000} * worked_gradient, 1), after_one_round, 1e-4);
    check_close(orthogonalised(zeros(2, 3), 5), zeros(2, 3), 0);
}

TEST_CASE("a round changes the singular values alone, in a wide matrix or a tall one", "[ch34]") {
    // These rows are perpendicular and of length 1, so s₁ and s₂ times them has those values.
    const auto with = [](double s1, double s2) {
        const Matrix sizes{{static_cast<Real>(s1), 0}, {0, static_cast<Real>(s2)}};
        return product(Matrix{{0.6, 0.8}, {-0.8, 0.6}},
                       product(sizes, Matrix{{0.6, 0, 0.8}, {0, 1, 0}}));
    };
    const auto f = [](double s) {
        return 3.4445 * s - 4.775 * std::pow(s, 3) + 2.0315 * std::pow(s, 5);
    };
    const Matrix expected = with(f(f(f(40.0 / 41))), f(f(f(9.0 / 41))));
    const Matrix wide = with(40, 9);
    check_close(orthogonalised(wide, 3), expected, 1e-4);
    check_close(orthogonalised(transposed(wide).copy(), 3), transposed(expected).copy(), 1e-4);
}

TEST_CASE("Muon moves a layer's matrix, and leaves the other weights to Adam", "[ch34]") {
    const Parameters parameters(1);
    const Tensor layer = parameters.add("weight", filled(2, 2, 1), TensorRole::matrix);
    const Tensor table = parameters.add("table", filled(2, 2, 1), TensorRole::table);
    const Tensor generator =
        (parameters / "generator").add("weight", filled(2, 2, 1), TensorRole::matrix);
    Muon muon(parameters, {.weight_decay = 0.5}, 1);
    muon.step(Gradients(3, worked_gradient), 0.1);

    // The decay leaves 0.95, and 0.1 · 0.2 · √2 = 0.02828.
    check_close(layer.value(), Real{0.95} - Real{0.02828} * after_one_round, 1e-4);
    check_close(table.value(), filled(2, 2, 0.85));
    check_close(generator.value(), filled(2, 2, 0.85));

    // m is now 0.1 G. This gradient makes it 0.09 G + 0.1 H, and the direction 0.081 G + 0.19 H.
    const Matrix h = (Matrix{{0, 1}, {1, 0}} - Real{0.081} * worked_gradient) / Real{0.19};
    Matrix moved = layer.value();
    muon.settings.weight_decay = 0;
    muon.step(Gradients(3, h), 0.1);
    // Both singular values are 1 / √2 = 0.7071, which one round takes to 1.1065.
    moved -= layer.value();
    check_close(moved, Real{0.02828} * Matrix{{0, 1.1065}, {1.1065, 0}}, 1e-4);
}

TEST_CASE("the disagreement of [0.8, 0.2] and [0.5, 0.5], and its gradient", "[ch34]") {
    const Tensor logits(Matrix{{std::log(4.0F), 0}, {7, 7}});
    Tape tape;
    const Tensor loss = tape.record([&] { return disagreement(logits); });
    tape.backward(loss);
    check_close(loss.value(), {{0.2079}}, 1e-4);
    check_close(tape.gradient(logits), {{0.2609, -0.2609}, {-0.3233, 0.3233}}, 1e-4);

    check_close(disagreement(Tensor(Matrix{{1, 2}, {4, 5}})).value(), {{0}});
    check_close(disagreement(Tensor(Matrix{{0, -200}, {-200, 0}})).value(), {{200}});
    CHECK_THROWS_WITH(disagreement(Tensor(zeros(3, 2))), "3 rows of logits do not make pairs");
}

TEST_CASE("R-Drop adds its weight times the disagreement, however the batch is cut", "[ch34]") {
    const Transformer model(small_model());
    const Examples examples = uneven_pairs(6);
    const Batch batch = all_of(examples);
    CHECK(batch_gradients(model, examples, batch, {.objective = r_drop(3)})
              .loss ==  // without dropout, both agree
          Approx(batch_gradients(model, examples, batch).loss).margin(1e-5));

    const auto& [source, target] = examples[0];
    const std::uint64_t key = mix(7, Size{0});  // of the step, and of the sentence
    const Tensor first = model.logits(source, target, {.dropout = 0.3, .keys = {key}});
    const Tensor second =
        model.logits(source, target, {.dropout = 0.3, .keys = {mix(key, "again")}});
    const Matrix log_p = log_softmax_rows(first.value());
    const Matrix log_q = log_softmax_rows(second.value());
    double expected = 0;
    for (Size i = 0; i < 4; ++i) {
        expected -= (log_p(i, target[i]) + log_q(i, target[i])) / 2;
        for (Size j = 0; j < 14; ++j) {
            const double gap = log_p(i, j) - log_q(i, j);
            expected += 3 * (std::exp(log_p(i, j)) - std::exp(log_q(i, j))) * gap / 2;
        }
    }
    const BatchResult one =
        batch_gradients(model, examples, {0}, {.dropout = 0.3, .key = 7, .objective = r_drop(3)});
    CHECK(one.loss == Approx(expected / 4).margin(1e-4));
    CHECK(one.tokens == 4);

    const BatchResult whole =
        batch_gradients(model, examples, batch, {.dropout = 0.3, .objective = r_drop(1)});
    const BatchResult cut = batch_gradients(
        model, examples, batch,
        {.dropout = 0.3, .threads = 2, .micro_batch_tokens = 4, .objective = r_drop(1)});
    for (Size i = 0; i < whole.gradients.size(); ++i) {
        check_close(cut.gradients[i], whole.gradients[i]);
    }
}

TEST_CASE("about half of a batch is turned round, and no pair is broken up", "[ch34]") {
    const Examples examples = uneven_pairs(400);
    Random random(34);
    const Examples turned = turned_by_lot(examples, all_of(examples), random);
    REQUIRE(turned.size() == 400);
    Size backwards = 0;
    for (Size i = 0; i < turned.size(); ++i) {
        const bool back = turned[i].source != examples[i].source;
        REQUIRE((back ? turned[i].source : turned[i].target) == examples[i].target);
        REQUIRE((back ? turned[i].target : turned[i].source) == examples[i].source);
        backwards += back ? 1 : 0;
    }
    CHECK(backwards > 160);  // 200, give or take four standard deviations of 10
    CHECK(backwards < 240);
}

TEST_CASE("a run with all three turns pairs only at first, and resumes to the same bits",
          "[ch34]") {
    const TrainingData data{uneven_pairs(20)};
    const TrainingConfig config{.steps = 6,
                                .warmup = 2,
                                .dropout = 0.2,
                                .threads = 2,
                                .optimiser = OptimiserKind::muon,
                                .both_ways = 0.5,
                                .r_drop = 1};
    Transformer unbroken(small_model(), 1);
    const TrainingState whole = train(unbroken, data, config, {.quiet = true});
    for (const StepMetrics& step : whole.metrics) {
        CHECK((step.tokens == 80) == (step.step > 3));  // a turned pair has a shorter target
    }

    const Size pause = GENERATE(2, 4);
    const test::ScratchFolder folder;
    Transformer stopped(small_model(), 1);
    train(
        stopped, data, config,
        {.stop = [&](const TrainingState& now) { return now.step() == pause; },
         .save = [&](const TrainingState& now) { save_checkpoint(folder / "c", stopped, now, {}); },
         .quiet = true});
    Transformer resumed(small_model(), 2);
    TrainingState state(resumed, config);
    load_checkpoint(folder / "c", resumed, state, {});
    continue_training(resumed, data, config, state, {.quiet = true});
    for (const Parameter& weight : unbroken.parameters().all()) {
        check_close(resumed.parameters().find(weight.name).value(), weight.tensor.value(), 0);
    }
}

TEST_CASE("settings that could do nothing are refused", "[ch34]") {
    Recipe recipe = preset("thorough");
    recipe.training.dropout = 0;
    CHECK_THROWS_WITH(require_valid(recipe),
                      "r_drop compares two draws of dropout, so it needs a dropout above 0");
    recipe = preset("text");
    recipe.training.both_ways = 0.5;
    CHECK_THROWS_WITH(require_valid(recipe), "both_ways is for architecture = encoder-decoder");
}
