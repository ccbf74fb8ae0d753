// Token weights, objectives of one's own, single steps, and a sub-layer of one's own.
#include "clearhead/decode/cache.hpp"
#include "clearhead/models/description.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/train/plan.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const StackConfig small{
    .vocabulary = 8, .layers = 1, .layer = {.d_model = 8, .heads = 2, .d_ff = 8}};

struct OneProjection : Linear {
    OneProjection(const Parameters& parameters, const LayerShape& shape)
        : Linear(parameters, shape.d_model, shape.d_model) {}
};

}  // namespace

TEST_CASE("each token's loss is multiplied by its weight, however the batch is cut",
          "[objectives]") {
    const DecoderOnly model(small);
    const Examples examples{{{}, {4, 5, 6, end_id}}, {{}, {7, 4}}, {{}, {5}}, {{}, {6}}};
    const std::vector<std::vector<Real>> table{{0, 0, 2, 2}, {-0.5, 1}, {1}, {0}};
    const TokenWeights weights = [&](Size example, Size token) { return table[example][token]; };
    double expected = 0;
    for (Size e = 0; e < examples.size(); ++e) {
        const auto& [source, target] = examples[e];
        const Matrix log_p = log_softmax_rows(model.logits(source, target).value());
        for (Size i = 0; i < target.size(); ++i) {
            expected -= table[e][i] * log_p(i, target[i]);
        }
    }
    const BatchResult whole = batch_gradients(model, examples, {0, 1, 2, 3}, {.weights = weights});
    CHECK(whole.tokens == 5);
    CHECK(whole.loss == Approx(expected / 5).margin(1e-5));
    const BatchResult cut = batch_gradients(
        model, examples, {0, 1, 2, 3}, {.threads = 2, .micro_batch_tokens = 1, .weights = weights});
    const BatchResult plain = batch_gradients(model, {{{}, {4, 5}}}, {0});
    const auto first_two = [](Size, Size token) -> Real { return token < 2 ? 1 : 0; };
    const BatchResult masked = batch_gradients(model, examples, {0}, {.weights = first_two});
    for (Size i = 0; i < whole.gradients.size(); ++i) {
        check_close(cut.gradients[i], whole.gradients[i]);
        check_close(masked.gradients[i], plain.gradients[i]);
    }
}

TEST_CASE("a loop of one's own takes the steps that train takes", "[objectives]") {
    const Examples examples{{{}, {4, 5, end_id}}, {{}, {7, end_id}}};
    const TrainingConfig config{.steps = 3, .batch_tokens = 2, .warmup = 1, .threads = 1};
    const auto tripled = [](const Model& model, const Share& share) {
        return scaled(token_loss(model, share), 3);
    };
    const DecoderOnly ours(small);
    const DecoderOnly theirs(small);
    TrainingState state(ours, config);
    for (BatchPlan plan(examples, config); !state.finished();) {
        take_step(ours, examples, plan.at(state.step() + 1).batch, config, state);
    }
    train(theirs, {examples}, config, {.quiet = true});
    check_close(ours.stack.embedding.table.value(), theirs.stack.embedding.table.value(), 0);
    CHECK_THROWS_WITH(take_step(ours, examples, {0}, config, state),
                      ContainsSubstring("only 3 steps"));
    const TrainingState other =
        train(DecoderOnly(small), {examples}, config, {.quiet = true, .objective = tripled});
    CHECK(other.metrics[0].loss == Approx(3 * state.metrics[0].loss));
}

TEST_CASE("a sub-layer of one's own is cloned, cached and adapted, but has no folder",
          "[objectives]") {
    StackConfig config = small;
    config.layer.feed_forward = make_sublayer<OneProjection>;
    const DecoderOnly model(config);
    CHECK(model.parameters().count() == DecoderOnly(small).parameters().count() - (8 * 8 + 8));
    const Matrix before = model.predict(Ids{start_id, 4}).value();
    const DecoderOnly twin = model.clone();
    {
        const LowRankAdapter adapter(model, 2);
        adapter.parameters().find("stack.0.feed_forward.lora_b").mutable_value()(0, 0) = 1;
        const Matrix adapted = model.predict(Ids{start_id, 4}).value();
        CHECK(adapted(1, 0) != Approx(before(1, 0)));
        check_close(CachedPredictor(model, {{4}}).extend(starts(1)), pick_rows(adapted, {1}));
        check_close(twin.predict(Ids{start_id, 4}).value(), before, 0);
    }
    check_close(model.predict(Ids{start_id, 4}).value(), before, 0);
    CHECK_THROWS_WITH(description_of(model), ContainsSubstring("save_weights"));
}
