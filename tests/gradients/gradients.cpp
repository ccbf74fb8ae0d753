// Every gradient rule against central differences, in double precision.

#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "12-backpropagation/softmax_rules.hpp"
#include "clearhead/layers/experts.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/models/decoder_only.hpp"
#include "clearhead/models/encoder_only.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/disagreement.hpp"
#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/gate.hpp"
#include "clearhead/ops/gelu.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/ops/linear.hpp"
#include "clearhead/ops/linear_attention.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/ops/relu.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/ops/rms_norm.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/ops/tiled_attention.hpp"
#include "clearhead/ops/unembed.hpp"
#include "clearhead/train/gradient_check.hpp"
#include "support/catch.hpp"

using namespace clearhead;
using namespace clearhead::ch12;

static_assert(std::is_same_v<Real, double>);

namespace {

// A central difference is off by about step² from curvature, and 1e-16 / step from rounding.
constexpr Real step = 1e-6;
constexpr Real tolerance = 1e-7;

Tensor random_tensor(Size rows, Size columns, std::uint64_t seed) {
    Random random(seed);
    return Tensor(random_normal(rows, columns, 1, random));
}

Matrix random_upstream(const Forward& forward) {
    const Tensor y = forward();
    return random_tensor(y.rows(), y.columns(), 99).value();
}

Real disagreement(const Forward& forward, const Tensor& x, const Matrix& upstream) {
    return largest_gap(derived_gradient(forward, x, upstream),
                       measured_gradient(forward, x, upstream, step));
}

void check_gradients(const Forward& forward, const std::vector<Tensor>& inputs) {
    const Matrix upstream = random_upstream(forward);
    for (Size input = 0; input < inputs.size(); ++input) {
        CAPTURE(input);
        CHECK(disagreement(forward, inputs[input], upstream) < tolerance);
    }
}

/// Checks every entry of every weight, after moving biases and gains off their special 0 and 1.
void check_weights(const Model& model, const Sentences& source, const Noise& noise = {},
                   const Smoothing& smoothing = {}) {
    for (Parameter parameter : model.parameters().all()) {
        for (Real& entry : parameter.tensor.mutable_value().storage()) {
            entry += 0.2 * model.parameters().random().normal();
        }
    }
    const Sentences target(std::vector<Ids>{{6, end_id, pad_id}, {5, 5, 4, end_id}});
    const Forward loss = [&] {
        return cross_entropy(model.logits(source, target, noise), target.ids(), smoothing, 6);
    };
    const Matrix upstream = random_upstream(loss);
    for (const Parameter& parameter : model.parameters().all()) {
        CAPTURE(parameter.name);
        CHECK(disagreement(loss, parameter.tensor, upstream) < tolerance);
    }
}

void check_model(const ModelConfig& config, const Noise& noise, const Smoothing& smoothing) {
    check_weights(Transformer(config), Sentences(std::vector<Ids>{{4, 5, 4, end_id}, {6, end_id}}),
                  noise, smoothing);
}

/// Checks an encoder-only and a decoder-only model, after `change` has had its way with each stack.
void check_stacks(PositionScheme positions, const std::function<void(Stack&)>& change) {
    const StackConfig config{.vocabulary = 7,
                             .layers = 2,
                             .layer = {.d_model = 6, .heads = 3, .d_ff = 6, .norm = Norm::pre},
                             .positions = positions,
                             .max_length = 5};
    EncoderOnly encoder(config);
    change(encoder.stack);
    check_weights(encoder, Sentences(std::vector<Ids>{{4, 5, 4}, {6, 4, 5, end_id}}));
    DecoderOnly decoder(config);
    change(decoder.stack);
    check_weights(decoder, Sentences(std::vector<Ids>(2)));
}

}  // namespace

TEST_CASE("the gradient of a sum, also of a tensor with itself", "[ch12]") {
    const Tensor a = random_tensor(3, 4, 1);
    const Tensor b = random_tensor(3, 4, 2);
    check_gradients([&] { return a + b; }, {a, b});
    check_gradients([&] { return a + a + b + a; }, {a, b});
}

TEST_CASE("the gradient of a linear layer, also of one that is used twice", "[ch12]") {
    const Tensor x = random_tensor(3, 4, 1);
    const Tensor w = random_tensor(4, 5, 2);
    const Tensor b = random_tensor(1, 5, 3);
    check_gradients([&] { return linear(x, w, b); }, {x, w, b});

    const Tensor square = random_tensor(5, 5, 4);
    check_gradients([&] { return linear(linear(square, square, b), square, b); }, {square, b});
}

TEST_CASE("the gradient of ReLU", "[ch12]") {
    const Tensor x = random_tensor(4, 6, 1);
    check_gradients([&] { return relu(x); }, {x});
}

TEST_CASE("the gradients of embedding, unembedding and both with one table", "[ch12]") {
    const Tensor table = random_tensor(6, 4, 1);
    const Tensor x = random_tensor(3, 4, 2);
    const Ids repeats = {2, 5, 2, 0, 2};
    check_gradients([&] { return embed(repeats, table); }, {table});
    check_gradients([&] { return unembed(x, table); }, {x, table});
    check_gradients([&] { return unembed(embed(repeats, table), table); }, {table});
}

TEST_CASE("the gradient of layer norm", "[ch12]") {
    const Size width = GENERATE(1U, 2U, 5U, 37U);  // 37 reaches the sums' vectorised path
    CAPTURE(width);
    const Tensor x = random_tensor(3, width, 1);
    const Tensor gain = random_tensor(1, width, 2);
    const Tensor bias = random_tensor(1, width, 3);
    check_gradients([&] { return layer_norm(x, gain, bias); }, {x, gain, bias});
}

TEST_CASE("the gradient of dropout", "[ch12]") {
    const Tensor x = random_tensor(5, 6, 1);
    const Forward twice = [&] {
        Dropout dropout({.dropout = 0.3, .keys = {7, 8}}, {{0, 2}, {2, 3}});
        return dropout(x + dropout(x));
    };
    check_gradients(twice, {x});
}

TEST_CASE("the gradient of softmax", "[ch12]") {
    const Tensor scores = random_tensor(3, GENERATE(1U, 4U, 37U), 1);
    check_gradients([&] { return taped_softmax(scores, softmax_backward); }, {scores});
}

TEST_CASE("the plain sum of a softmax passes a wrong rule, and a random upstream does not",
          "[ch12]") {
    const Tensor scores = random_tensor(3, 4, 1);
    const Forward wrong = [&] { return taped_softmax(scores, forgetful_backward); };
    CHECK(disagreement(wrong, scores, filled(3, 4, 1)) < tolerance);
    CHECK(disagreement(wrong, scores, random_upstream(wrong)) > 0.1);
}

TEST_CASE("the gradient of attention under every mask", "[ch12]") {
    const Size heads = GENERATE(1U, 2U);
    const Size queries = GENERATE(2U, 4U);
    const Mask mask = GENERATE(Mask::none(), Mask::causal(), Mask::padding(3),
                               Mask::causal().combined_with(Mask::padding(2)));
    CAPTURE(heads, queries);
    const Tensor q = random_tensor(queries, heads * 3, 1);
    const Tensor k = random_tensor(4, heads * 3, 2);
    const Tensor v = random_tensor(4, heads * 5, 3);
    const Scope scope = one_sentence(queries, 4, mask);
    check_gradients([&] { return packed_attention(q, k, v, heads, scope); }, {q, k, v});
}

TEST_CASE("a query that sees no key has a gradient of exactly 0", "[ch12]") {
    const Tensor x = random_tensor(3, 4, 1);
    const Scope scope = one_sentence(3, 3, Mask::padding(0));
    const Forward forward = [&] { return packed_attention(x, x, x, 2, scope); };
    check_gradients(forward, {x});
    CHECK(largest_gap(derived_gradient(forward, x, random_upstream(forward)), zeros(3, 4)) == 0);
}

TEST_CASE("the gradient of attention over a packed batch", "[ch12]") {
    const Packing keys = GENERATE(Packing{{0, 4}, {4, 2}},   // each sentence has its own
                                  Packing{{0, 6}, {0, 6}},   // shared, as by the beams of a search
                                  Packing{{2, 3}, {1, 3}},   // overlapping, with rows left unused
                                  Packing{{0, 0}, {0, 6}});  // none for the first sentence
    const Tensor q = random_tensor(5, 4, 1);
    const Tensor k = random_tensor(6, 4, 2);
    const Tensor v = random_tensor(6, 6, 3);
    const Scope scope{.queries = {{0, 2}, {2, 3}}, .keys = keys};
    check_gradients([&] { return packed_attention(q, k, v, 2, scope); }, {q, k, v});
}

TEST_CASE("the gradient of attention when Q, K and V are one tensor", "[ch12]") {
    const Tensor x = random_tensor(5, 4, 1);
    const Packing sentences = {{0, 2}, {2, 3}};
    const Scope scope{.queries = sentences, .keys = sentences, .mask = Mask::causal()};
    check_gradients([&] { return packed_attention(x, x, x, 2, scope); }, {x});
}

TEST_CASE("the gradients of cross-entropy and KL divergence", "[ch12]") {
    const Real epsilon = GENERATE(0.0, 0.3);
    const Spread spread = GENERATE(Spread::all, Spread::others);
    const bool padding = GENERATE(true, false);
    const Ids targets = GENERATE(Ids{2, 1, 0, 4}, Ids{0, 0, 0, 0});
    CAPTURE(epsilon, spread == Spread::all, padding, targets);
    const Smoothing smoothing{epsilon, spread, padding};
    const Tensor logits = random_tensor(4, 5, 1);
    check_gradients([&] { return cross_entropy(logits, targets, smoothing, 3); }, {logits});
    check_gradients([&] { return kl_divergence(logits, targets, smoothing, 3); }, {logits});
}

TEST_CASE("the gradient of the disagreement between two passes", "[ch34]") {
    const Tensor logits = random_tensor(6, 5, 1);
    check_gradients([&] { return disagreement(logits, 3); }, {logits});
}

TEST_CASE("the gradient of a whole model, for each norm, tied and separate", "[ch12]") {
    const Norm norm = GENERATE(Norm::post, Norm::pre, Norm::none);
    const bool tied = GENERATE(true, false);
    CAPTURE(static_cast<int>(norm), tied);
    check_model({.vocabulary = 7,
                 .encoder_layers = 1,
                 .decoder_layers = 1,
                 .layer = {.d_model = 4, .heads = 2, .d_ff = 6, .norm = norm},
                 .tied = tied},
                {}, {.epsilon = 0.1, .spread = Spread::all});
}

TEST_CASE("the gradient of a deeper model with dropout and free head widths", "[ch12]") {
    const Norm norm = GENERATE(Norm::post, Norm::pre);
    CAPTURE(static_cast<int>(norm));
    check_model({.vocabulary = 7,
                 .encoder_layers = 2,
                 .decoder_layers = 2,
                 .layer = {.d_model = 5, .heads = 2, .d_k = 3, .d_v = 2, .d_ff = 6, .norm = norm}},
                {.dropout = 0.2, .keys = {11, 12}}, {.epsilon = 0.1, .spread = Spread::others});
}

TEST_CASE("the gradients of scaling and of turning pairs", "[ch21]") {
    const Tensor x = random_tensor(3, 8, 1);
    check_gradients([&] { return scaled(x, -2.5) + x; }, {x});
    check_gradients([&] { return rotate_pairs(x, sinusoids(3, 4)) + x; }, {x});
}

TEST_CASE("the gradients of attention with a bias", "[ch21]") {
    const Mask mask = GENERATE(Mask::none(), Mask::causal(), Mask::padding(2));
    const Tensor q = random_tensor(6, 8, 1);
    const Tensor k = random_tensor(8, 8, 2);
    const Tensor v = random_tensor(8, 6, 3);
    const Tensor table = random_tensor(2, 5, 4);  // offsets beyond 2 share its outer columns
    const Scope scope{
        .queries = {{0, 5}, {5, 1}}, .keys = {{0, 5}, {5, 3}}, .mask = mask, .bias = table};
    check_gradients([&] { return packed_attention(q, k, v, 2, scope); }, {q, k, v, table});
}

TEST_CASE("the gradient of every kind of model under every position scheme", "[ch21]") {
    const auto positions = static_cast<PositionScheme>(GENERATE(0, 1, 2, 3, 4, 5));
    CAPTURE(static_cast<int>(positions));
    check_model({.vocabulary = 7,
                 .encoder_layers = 1,
                 .decoder_layers = 1,
                 .layer = {.d_model = 6, .heads = 3, .d_ff = 6},
                 .max_length = 5,
                 .positions = positions},
                {}, {});
    check_stacks(positions, [](Stack&) {});
}

TEST_CASE("the gradient of the Performer under every mask", "[ch22]") {
    const Mask mask = GENERATE(Mask::none(), Mask::causal(), Mask::padding(3), Mask::padding(0),
                               Mask::causal().combined_with(Mask::padding(2)));
    const Packing keys = GENERATE(Packing{{0, 4}, {4, 2}}, Packing{{0, 6}, {1, 4}});
    const Tensor q = random_tensor(6, 6, 1);
    const Tensor k = random_tensor(6, 6, 2);
    const Tensor v = random_tensor(6, 4, 3);
    const Scope scope{.queries = {{0, 4}, {4, 2}}, .keys = keys, .mask = mask};
    const AttentionMechanism mechanism = performer(5, 3);
    check_gradients([&] { return mechanism(q, k, v, 2, scope); }, {q, k, v});
}

TEST_CASE("the gradient of the causal Performer across three chunks", "[ch22]") {
    const Tensor x = random_tensor(140, 2, 1);
    const AttentionMechanism mechanism = performer(3, 2);
    check_gradients([&] { return mechanism(x, x, x, 1, one_sentence(140, 140, Mask::causal())); },
                    {x});
}

TEST_CASE("the gradient of linear attention where a large key ends a chunk", "[ch22]") {
    Tensor log_q = random_tensor(6, 2, 1);
    Tensor log_k = random_tensor(6, 2, 2);
    const Tensor v = random_tensor(6, 3, 3);
    for (Size i = 3; i < 6; ++i) {  // the later queries still take a fair share of every key
        log_k.mutable_value()(i, 0) += 50;
        log_q.mutable_value()(i, 0) -= 50;
    }
    const Forward forward = [&] {
        auto [z, chunks] = attend_linearly(log_q.value(), log_k.value(), v.value(), Mask::causal());
        REQUIRE(chunks.size() == 3);
        return taped(std::move(z), [&, kept = chunks](Tape& tape, const Matrix& dz) {
            const auto [dq, dk, dv] = attend_linearly_backward(dz, v.value(), 2, kept);
            tape.add_gradient(log_q, dq);
            tape.add_gradient(log_k, dk);
            tape.add_gradient(v, dv);
        });
    };
    check_gradients(forward, {log_q, log_k, v});
}

TEST_CASE("the gradient of whole models with the Performer", "[ch22]") {
    check_stacks(PositionScheme::sinusoidal,
                 [](Stack& stack) { use_self_attention(stack.encoder, performer(5, 2)); });
}

TEST_CASE("the gradients of GELU, and of cutting and pasting", "[gradients]") {
    const Tensor x = random_tensor(3, 5, 1);
    const Tensor part = random_tensor(2, 2, 2);
    check_gradients([&] { return gelu(x); }, {x});
    check_gradients([&] { return gelu_tanh(x); }, {x});
    check_gradients([&] { return cut_out(x, {1, 2}, {2, 2}) + part; }, {x, part});
    check_gradients([&] { return pasted_in(x, part, 1, 2) + x; }, {x, part});
}

TEST_CASE("the gradient of a model with every later setting, and through a probe", "[gradients]") {
    const Transformer model({.vocabulary = 7,
                             .encoder_layers = 1,
                             .decoder_layers = 1,
                             .layer = {.d_model = 4,
                                       .heads = 2,
                                       .d_ff = 4,
                                       .norm_epsilon = 0.1,
                                       .activation = ActivationKind::gelu,
                                       .biases = false,
                                       .rope_base = 50},
                             .max_length = 5,
                             .positions = GENERATE(PositionScheme::rope, PositionScheme::relative),
                             .embedding_scale = 1.5});
    const Sentences source(std::vector<Ids>{{4, 5, end_id}, {6, end_id}});
    check_weights(model, source);
    const Probe probe(model.parameters(), "*",
                      [](const ProbePoint& at) { return gelu(at.value) + at.value; });
    const Probe calm(model.parameters(), "*",
                     [](const ProbePoint& at) { return scaled(at.value, 0.6); });
    check_weights(model, source);
}

TEST_CASE("the gradients of RMSNorm, SiLU and a gate", "[ch28]") {
    const Tensor x = random_tensor(3, 6, 1);
    const Tensor gain = random_tensor(1, 6, 2);
    check_gradients([&] { return rms_norm(x, gain, 0.1); }, {x, gain});
    check_gradients([&] { return times(silu(x), x); }, {x});
    check_gradients([&] { return gated<silu>(x); }, {x});
}

TEST_CASE("the gradient of the modern block, with groups under each mechanism", "[ch28]") {
    const auto [positions, features] = GENERATE(table<PositionScheme, Size>(
        {{PositionScheme::rope, 0}, {PositionScheme::relative, 0}, {PositionScheme::learned, 3}}));
    const DecoderOnly model({.vocabulary = 7,
                             .layers = 1,
                             .layer = {.d_model = 8,
                                       .heads = 4,
                                       .d_ff = 3,
                                       .norm = Norm::pre,
                                       .activation = ActivationKind::silu,
                                       .biases = false,
                                       .performer_features = features,
                                       .norm_kind = NormKind::rms,
                                       .gated = true,
                                       .kv_heads = 2,
                                       .relative_reach = 2},
                             .positions = positions,
                             .max_length = 5,
                             .input_norm = true,
                             .output_layer = true});
    check_weights(model, Sentences(std::vector<Ids>(2)));
}

TEST_CASE("the gradient of an adapter, through a model that is frozen", "[ch32]") {
    const Transformer base({.vocabulary = 7,
                            .encoder_layers = 1,
                            .decoder_layers = 1,
                            .layer = {.d_model = 4, .heads = 2, .d_ff = 3}});
    const LowRankAdapter adapter(base, 2);
    Random random(1);
    for (Parameter weight : adapter.parameters().all()) {  // B starts at 0
        weight.tensor.assign(
            random_normal(weight.tensor.rows(), weight.tensor.columns(), 0.3, random));
    }
    CHECK_NOTHROW(require_right_gradients(
        [&] {
            return base.logits(Ids{4, 5, 4}, Ids{6, end_id});
        },
        adapter.parameters()));
}

TEST_CASE("the library's checker finds a rule that is out by a part in ten thousand", "[ch12]") {
    const Parameters parameters;
    const Tensor w = parameters.add("w", random_tensor(2, 3, 1).value());
    const auto doubled = [&](Real slope) -> Forward {
        return [&, slope] { return taped(2 * w.value(), scaled_backward, w, slope); };
    };
    CHECK_NOTHROW(require_right_gradients(doubled(2), parameters));
    CHECK_THROWS_WITH(require_right_gradients(doubled(2.0002), parameters),
                      ContainsSubstring("the gradient of w"));
}

TEST_CASE("the gradient of whole models that attend in tiles", "[ch33]") {
    const auto small_tiles = [](const Tensor& q, const Tensor& k, const Tensor& v, Size heads,
                                const Scope& scope) {
        return attention_with_tiles_of(2, q, k, v, heads, scope);
    };
    check_stacks(GENERATE(PositionScheme::rope, PositionScheme::relative),
                 [&](Stack& stack) { use_self_attention(stack.encoder, small_tiles); });
}

TEST_CASE("the gradient of pooling", "[ch35]") {
    const Tensor x = random_tensor(6, 3, 1);
    check_gradients([&] { return mean_rows(x, {{0, 3}, {2, 1}, {4, 2}}); }, {x});
}

TEST_CASE("the gradient of the control tokens' rows, as inputs and as outputs", "[ch36]") {
    const DecoderOnly base(
        {.vocabulary = 7, .layers = 1, .layer = {.d_model = 4, .heads = 2, .d_ff = 3}});
    const LowRankAdapter adapter(base, 1, 1, {5, 2});
    adapter.parameters().find("embedding.lora_b").assign(random_tensor(2, 4, 1).value());
    CHECK_NOTHROW(require_right_gradients(
        [&] {
            return base.predict(Ids{2, 4, 5, 2});
        },
        adapter.parameters()));
}

TEST_CASE("the gradients of answers' log-probabilities, and of two losses on them",
          "[ch37][ch38]") {
    const Tensor logits = random_tensor(7, 5, 1);
    const auto log_p = [&] {
        return log_probabilities(logits, Sentences(std::vector<Ids>{{4, 0}, {1}, {2, 2, 3}, {0}}));
    };
    check_gradients(log_p, {logits});
    check_gradients(
        [&] {
            return preference_loss(log_p(), {{-1}, {-6}, {-9}, {-2}}, 0.7, 3);
        },
        {logits});
    check_gradients([&] { return reward_loss(log_p(), {1, -2, 0, 0.5}, 3); }, {logits});
}

TEST_CASE("the gradient of a model with experts and norms on its heads", "[ch40]") {
    const DecoderOnly model({.vocabulary = 7,
                             .layers = 2,
                             .layer = {.d_model = 4,
                                       .heads = 2,
                                       .d_ff = 3,
                                       .activation = ActivationKind::silu,
                                       .gated = true,
                                       .kv_heads = 1,
                                       .experts = 4,
                                       .active_experts = 2,
                                       .head_norm = true},
                             .positions = PositionScheme::rope});
    const auto loss = [&] {
        RoutingLog routing;
        return routing.with_balance(
            cross_entropy(model.predict(Ids{2, 4, 5, 6}), {4, 5, 6, 3}, {}, 4), 0.5);
    };
    CHECK_NOTHROW(require_right_gradients(loss, model.parameters()));
}
