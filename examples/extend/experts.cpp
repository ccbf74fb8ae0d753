// A model whose feed-forward sub-layers are a mixture of two experts.
#include <clearhead/formats/weights.hpp>
#include <clearhead/models/decoder_only.hpp>
#include <clearhead/ops/add.hpp>
#include <clearhead/ops/gate.hpp>
#include <clearhead/ops/scale.hpp>
#include <clearhead/train/gradient_check.hpp>
#include <clearhead/train/trainer.hpp>
#include <iostream>

using namespace clearhead;

Tensor sigmoid(const Tensor& x) {
    const Matrix y = 1 / (1 + xt::exp(-x.value()));
    return taped(y, [x, y](Tape& tape, Matrix& dy) { tape.add_gradient(x, dy * y * (1 - y)); });
}

struct TwoExperts {
    TwoExperts(const Parameters& parameters, const LayerShape& shape)
        : router(parameters / "router", shape.d_model, shape.d_model),
          first(parameters / "first", shape),
          second(parameters / "second", shape) {}

    Tensor operator()(const Tensor& x) const {
        const Tensor s = router(x);  // σ(s) and σ(−s) add up to 1
        return times(sigmoid(s), first(x)) + times(sigmoid(scaled(s, -1)), second(x));
    }

    Linear router;
    FeedForward first;
    FeedForward second;
};

int main(int argc, char** argv) {
    StackConfig config{
        .vocabulary = 8, .layers = 1, .layer = {.d_model = 8, .heads = 2, .d_ff = 8}};
    config.layer.activation = ActivationKind::gelu;
    config.layer.feed_forward = make_sublayer<TwoExperts>;
    const DecoderOnly model(config);
    const Examples examples{{{}, {4, 5, 6, end_id}}};

    require_right_gradients([&] { return model.predict(Ids{4, 5, 6}); }, model.parameters());
    train(model, {examples}, {.steps = 100, .learning_rate = 0.02, .warmup = 0});

    const Path file = argc > 1 ? argv[1] : "experts.safetensors";
    save_weights(model.parameters(), file);
    const DecoderOnly loaded(config);
    load_weights(loaded.parameters(), file);
    std::cout << "The gradients are right, and the loss is " << validation_loss(loaded, examples)
              << '\n';
}
