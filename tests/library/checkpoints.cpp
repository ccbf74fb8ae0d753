// Checkpoints, with the library's own loss and optimiser and with others in their place.
#include <memory>

#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/train/freeze.hpp"
#include "support/support.hpp"

using namespace clearhead;

namespace {

ModelConfig copy_model() {
    return {.vocabulary = 14,
            .encoder_layers = 1,
            .decoder_layers = 1,
            .layer = {.d_model = 8, .heads = 2, .d_ff = 8}};
}

/// Ten examples of four target tokens each.
Examples ten_examples() {
    Examples examples;
    for (TokenId id = 4; id < 14; ++id) {
        examples.push_back({{id, 5, 17 - id, end_id}, {id, 5, 17 - id, end_id}});
    }
    return examples;
}

/// w −= rate · u, where u = u / 2 + g.
struct Momentum : Optimiser {
    explicit Momentum(const Parameters& weights) : Optimiser(weights), u(zeros_like(weights)) {}
    Memory memory() override { return {{"momentum", &u}}; }

    void update(Size index, const Matrix& g, double rate) override {
        Tensor weight = parameters.all()[index].tensor;
        u[index] = u[index] / Real{2} + g;
        weight.assign(weight.value() - static_cast<Real>(rate) * u[index]);
    }

    std::vector<Matrix> u;
};

const MakeOptimiser momentum = [](const Parameters& weights) {
    return std::make_shared<Momentum>(weights);
};

/// Each step takes the whole text at a rate of 0.1, with nothing between gradient and optimiser.
TrainingConfig bare(Size steps) {
    return {.steps = steps,
            .learning_rate = 0.1,
            .warmup = 0,
            .schedule = Decay::constant,
            .clip = 0,
            .dropout = 0,
            .smoothing = 0,
            .threads = 1};
}

}  // namespace

TEST_CASE("a run that stops and resumes ends with the same bits as one that did not",
          "[checkpoints]") {
    // Snapshots are taken after steps 6, 8 and 10. Step 4 ends an epoch, and step 7 does not.
    const Size pause = GENERATE(1, 4, 7);
    const TrainingData data{ten_examples()};
    const TrainingConfig config{.steps = 10,
                                .batch_tokens = 12,
                                .warmup = 3,
                                .dropout = 0.2,
                                .average = 3,
                                .average_every = 2,
                                .threads = 2};
    Transformer unbroken(copy_model(), 1);
    train(unbroken, data, config, {.quiet = true});

    const test::ScratchFolder folder;
    Transformer stopped(copy_model(), 1);
    train(
        stopped, data, config,
        {.stop = [&](const TrainingState& now) { return now.step() == pause; },
         .save = [&](const TrainingState& now) { save_checkpoint(folder / "c", stopped, now, {}); },
         .quiet = true});

    Transformer resumed(copy_model(), 2);  // other weights: everything must come from the file
    TrainingState state(resumed, config);
    load_checkpoint(folder / "c", resumed, state, {});
    REQUIRE(state.step() == pause);
    continue_training(resumed, data, config, state, {.quiet = true});

    CHECK(state.average.count == 3);
    CHECK(state.metrics.size() == 10);
    for (const Parameter& weight : unbroken.parameters().all()) {
        test::check_close(resumed.parameters().find(weight.name).value(), weight.tensor.value(), 0);
    }
}

TEST_CASE("another loss and another optimiser take the place of ours", "[checkpoints]") {
    const Transformer before(copy_model());
    const Gradients g =
        batch_gradients(before, ten_examples(), {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}).gradients;
    const auto tripled = [](const Tensor& logits, const Ids& targets, const Smoothing& smoothing,
                            Real divisor) {
        return scaled(cross_entropy(logits, targets, smoothing, divisor), 3);
    };
    Transformer after = before.clone();
    train(after, {ten_examples()}, bare(1),
          {.quiet = true, .loss = tripled, .optimiser = momentum});
    for (Size i = 0; i < g.size(); ++i) {
        test::check_close(after.parameters().all()[i].tensor.value(),
                          before.parameters().all()[i].tensor.value() - Real{0.3} * g[i]);
    }
}

TEST_CASE("another optimiser's memory is saved and resumed", "[checkpoints]") {
    const test::ScratchFolder folder;
    const TrainingHooks hooks{.quiet = true, .optimiser = momentum};
    Transformer unbroken(copy_model());
    train(unbroken, {ten_examples()}, bare(4), hooks);
    Transformer model(copy_model());
    save_checkpoint(folder / "c", model, train(model, {ten_examples()}, bare(2), hooks), {});

    TrainingState with_adam(model, bare(4));
    CHECK_THROWS_WITH(load_checkpoint(folder / "c", model, with_adam, {}),
                      ContainsSubstring("has no adam.m."));
    TrainingState state(model, bare(4), {.optimiser = momentum});
    load_checkpoint(folder / "c", model, state, {});
    continue_training(model, {ten_examples()}, bare(4), state, hooks);
    test::check_close(model.source_embedding.table.value(), unbroken.source_embedding.table.value(),
                      0);
}

TEST_CASE("weight decay goes by a weight's role, and not by its shape", "[checkpoints]") {
    const Parameters weights;
    const Tensor thin = weights.add("thin", filled(1, 2, 1), TensorRole::matrix);
    const Tensor tall = weights.add("tall", filled(2, 2, 1), TensorRole::bias);
    Adam(weights, {.weight_decay = 0.5}).step(zeros_like(weights), 0.2);
    test::check_close(thin.value(), filled(1, 2, 0.9F));
    test::check_close(tall.value(), filled(2, 2, 1));
}

TEST_CASE("no gradient is worked out for a frozen weight", "[checkpoints]") {
    const Transformer model(copy_model());
    Tape tape;
    for (const Parameter& weight :
         frozen_weights(model.parameters(), without(model.parameters(), "embedding,w_q"))) {
        tape.freeze(weight.tensor);
    }
    tape.backward(tape.record([&] {
        return cross_entropy(model.logits(Ids{4, 5}, Ids{6, 3}), {6, 3});
    }));
    const auto size = [&](const char* name) {
        const Matrix& g = tape.gradient(model.parameters().find(name));
        return row_dot(g, g);
    };
    CHECK(size("embedding.table") == 0);
    CHECK(size("encoder.0.self_attention.w_q.weight") == 0);
    CHECK(size("encoder.0.self_attention.w_k.weight") > 0);
}
