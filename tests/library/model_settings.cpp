// The settings that go beyond the paper: what each computes, and that each survives a file.
#include <cmath>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/pytorch.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/ops/gelu.hpp"
#include "clearhead/train/gradients.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

ModelConfig small() {
    return {.vocabulary = 9,
            .encoder_layers = 1,
            .decoder_layers = 1,
            .layer = {.d_model = 8, .heads = 2, .d_ff = 6},
            .positions = PositionScheme::rope};
}

Matrix logits(const Model& model) {
    return model.logits(Ids{4, 5, 6, 3}, Ids{7, 8, 3}).value();
}

}  // namespace

TEST_CASE("both forms of GELU have the values of their formulas", "[model-settings]") {
    // Φ(1) = 0.841345 and Φ(−2) = 0.022750; (1 + tanh u) / 2 is 0.841192 and 0.022701 there.
    const Tensor x(Matrix{{1, -2, 0, 200, -200}});
    check_close(gelu(x).value(), Matrix{{0.841345, -0.045500, 0, 200, 0}});
    check_close(gelu_tanh(x).value(), Matrix{{0.841192, -0.045402, 0, 200, 0}});
}

TEST_CASE("a norm has its own epsilon, an embedding its scale, and RoPE its base",
          "[model-settings]") {
    // The row (0, 2) has a variance of 1, so its entries become ∓1 / √(1 + ε).
    check_close(LayerNorm(Parameters(), 2, 0.5625F)(Tensor(Matrix{{0, 2}})).value(),
                Matrix{{-0.8, 0.8}});
    check_close(LayerNorm(Parameters(), 2, 1e-12F)(Tensor(Matrix{{0, 2e-4}})).value(),
                Matrix{{-1, 1}}, 1e-4);

    const DecoderOnly model({.vocabulary = 9,
                             .layers = 1,
                             .layer = small().layer,
                             .positions = PositionScheme::learned,
                             .embedding_scale = 1});
    const Stack& stack = model.stack;
    check_close(stack.positions(stack.embedding({4}), {2}).value(),
                pick_rows(stack.embedding.table.value(), {4}) +
                    pick_rows(model.parameters().find("positions.table").value(), {2}));
    CHECK(sinusoids(2, 4, SinusoidLayout::interleaved, 100)(1, 2) == Approx(std::sin(0.1)));
}

TEST_CASE("a model without biases has none to learn", "[model-settings]") {
    ModelConfig config = small();
    config.tied = false;
    config.layer.norm = Norm::pre;
    config.layer.biases = false;
    const Transformer model(config);
    for (const Parameter& weight : model.parameters().all()) {
        CHECK_FALSE(weight.name.ends_with("bias"));
    }
}

TEST_CASE("a model's own padding costs no loss, and token 0 then does", "[model-settings]") {
    const EncoderOnly model(
        {.vocabulary = 9, .layers = 1, .layer = small().layer, .ids = {.pad = 8}});
    CHECK(validation_loss(model, {{{1, 1}, {8, 8}}}) == 0);
    CHECK(validation_loss(model, {{{1, 1}, {0, 0}}}) > 0);
}

TEST_CASE("each later setting changes the model, survives a file, and makes it format 2",
          "[model-settings]") {
    const ScratchFolder folder;
    save_model(Transformer(small()), folder.path());
    CHECK_THAT(read_file(folder / "config.json"), ContainsSubstring("\"format_version\": 1"));

    const auto [name, value] =
        GENERATE(table<std::string, std::string>({{"norm_epsilon", "0.1"},
                                                  {"activation", "gelu"},
                                                  {"activation", "gelu_tanh"},
                                                  {"activation", "silu"},
                                                  {"gated", "true"},
                                                  {"norm_kind", "rms"},
                                                  {"kv_heads", "1"},
                                                  {"embedding_scale", "1"},
                                                  {"rope_base", "3"},
                                                  {"performer_features", "5"},
                                                  {"start_id", "8"},
                                                  {"biases", "false"}}));
    CAPTURE(name);
    ModelConfig config = small();
    for (const Setting& setting : settings_of(config)) {
        if (setting.name == name) {
            setting.set(value);
        }
    }
    const Transformer model(config);
    CHECK((logits(model) != logits(Transformer(small()))) ==
          (name != "biases"));  // which start at 0
    save_model(model, folder.path());
    CHECK_THAT(read_file(folder / "config.json"),
               ContainsSubstring("\"format_version\": 2") && ContainsSubstring(name));
    check_close(logits(open_model(folder.path()).model()), logits(model), 0);
    CHECK_THROWS_WITH(pytorch_weights(model), ContainsSubstring(name + " = " + value));
}

TEST_CASE("a model is saved with the mechanisms that were plugged into it, or refused",
          "[model-settings]") {
    const ScratchFolder folder;
    Transformer model(small());
    use_self_attention(model.encoder, performer(7, 4, 3));
    CHECK_THROWS_WITH(save_model(model, folder.path()), ContainsSubstring("attention mechanism"));
    use_self_attention(model.decoder, performer(7, 4, 3));
    save_model(model, folder.path());
    check_close(logits(load_model(folder.path())), logits(model), 0);

    use_self_attention(model.decoder, [](const Tensor& q, auto&&...) { return q; });
    CHECK_THROWS_WITH(save_model(model, folder.path()), ContainsSubstring("attention mechanism"));
    EncoderOnly other({.vocabulary = 9, .layers = 1, .layer = small().layer});
    other.stack.positions = PositionalEncoding(256, 8, SinusoidLayout::halves);
    CHECK_THROWS_WITH(save_encoder_only(other, folder.path()),
                      ContainsSubstring("table of positions"));
    CHECK(open_model(folder.path()).architecture() == Architecture::encoder_decoder);
}

TEST_CASE("an activation or a scale that was changed by hand is cloned, and not saved",
          "[model-settings]") {
    const ScratchFolder folder;
    Transformer model(small());
    model.decoder.layers[0].feed_forward.activation = gelu;
    CHECK_THROWS_WITH(save_model(model, folder.path()), ContainsSubstring("whose activation"));
    model.target_embedding.scale = 1;
    CHECK_THROWS_WITH(save_model(model, folder.path()), ContainsSubstring("embedding scale"));
    check_close(logits(model.clone()), logits(model), 0);
}
