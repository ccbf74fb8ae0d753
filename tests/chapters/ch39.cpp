// Chapter 39: rounding, and models whose weights are packed. tests/library/packed.cpp has the
// kernels.
#include "39-fewer-bits/costs.hpp"
#include "39-fewer-bits/plain_loop.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/ops/shared_attention.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/train/gradients.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Matrix logits_of(const TextModel& model) {
    const Ids ids{5, 9, 20, 7, 11};
    const bool has_source = model.architecture() != Architecture::decoder_only;
    return model.model().logits(has_source ? ids : Ids{}, ids).release();
}

void unpack_all(const TextModel& model) {
    for (Parameter weight : model.model().parameters().all()) {
        weight.tensor.assign(weight.tensor.numbers());
    }
}

}  // namespace

TEST_CASE("the page's block, its dot product, and its outlier", "[ch39]") {
    const RoundedBlock block = round_between({-0.5, 0.2, 1.375, 0.7}, -0.5, 1.375, 4);
    CHECK(block.scale == 0.125);
    CHECK(block.zero == 4);
    CHECK(std::vector(block.q.begin(), block.q.begin() + 5) == std::vector{0, 6, 15, 10, 4});
    CHECK(ch39::block_product(block, {1, -0.5, 0, 2}) == Approx(0.875).margin(1e-4));

    const RoundedBlock spoilt = round_between({-0.5, 0.2, 14.5, 0.7}, -0.5, 14.5, 4);
    CHECK(std::vector(spoilt.q.begin(), spoilt.q.begin() + 4) == std::vector{0, 1, 15, 1});
}

TEST_CASE("a weight moves by about half a step at most, and the search never does worse",
          "[ch39]") {
    Random random(GENERATE(range(0, 50)));
    const Size bits = GENERATE(4, 8);
    WeightBlock w{};
    const double centre = random.normal();
    std::ranges::generate(w, [&] { return centre + random.normal(); });
    const auto errors = [&](const RoundedBlock& block) {
        Matrix all = unfilled(1, block_size);
        for (Size i = 0; i < block_size; ++i) {
            all(0, i) =
                std::abs(block.scale * (static_cast<float>(block.q[i]) - block.zero) - w[i]);
        }
        return all;
    };
    const RoundedBlock whole = round_between(w, std::min(std::ranges::min(w), 0.0F),
                                             std::max(std::ranges::max(w), 0.0F), bits);
    // The scale's own rounding may leave the top level short, by up to 255 parts in 256 of a step.
    CHECK(row_max(errors(whole)) <= (bits == 4 ? 0.6 : 1.5) * whole.scale);
    const Matrix searched = errors(round_block(w, bits));
    CHECK(row_dot(searched, searched) <= row_dot(errors(whole), errors(whole)) * 1.0001);
}

TEST_CASE("one range for more weights lets an outlier reach further", "[ch39]") {
    Matrix w = filled(64, 1, 0.25);
    w(0, 0) = 15;
    CHECK(ch39::rounded_in_spans(w, 4, 32)(40, 0) == Approx(0.25).margin(0.002));
    CHECK(ch39::rounded_in_spans(w, 4, 64)(40, 0) == 0);
}

TEST_CASE("the divergence is that of its definition", "[ch39]") {
    ch39::Drift drift;
    drift.add(xt::log(Matrix{{0.75, 0.25}}), xt::log(Matrix{{0.4, 0.6}}));
    CHECK(drift.divergence == Approx(0.75 * std::log(0.75 / 0.4) + 0.25 * std::log(0.25 / 0.6)));
    CHECK(drift.agreements == 0);
}

TEST_CASE("BF16 weights stay so, until something changes them", "[ch39]") {
    const TextModel model = open_model(tiny("llama"));
    Tensor weight = model.model().parameters().find("stack.0.self_attention.w_q.weight");
    REQUIRE(weight.packed() != nullptr);
    const Matrix packed = logits_of(model);
    check_close(weight.value(), weight.numbers(), 0);
    CHECK(weight.packed() != nullptr);
    weight.mutable_value()(0, 0) += 1;
    CHECK(row_max(Matrix(xt::abs(logits_of(model) - packed))) > 0);
    CHECK(open_model(tiny("gpt2")).model().parameters().find("embedding.table").packed() ==
          nullptr);
}

TEST_CASE("a rounded model is the model of its levels, however it was rounded", "[ch39]") {
    const std::string name = GENERATE("gpt2", "llama", "bert", "flan-t5", "granite", "qwen3");
    const Size bits = GENERATE(8, 4);
    CAPTURE(name, bits);
    const TextModel while_opening = read_model_folder(tiny(name), {}, bits).whole;
    const TextModel afterwards = open_model(tiny(name));
    round_weights(afterwards.model().parameters(), bits);
    const Matrix logits = logits_of(while_opening);
    check_close(logits, logits_of(afterwards), 0);
    unpack_all(afterwards);
    check_close(logits, logits_of(afterwards), 5e-3);
}

TEST_CASE("on a rounded base, an adapter has the same gradients and merges without loss",
          "[ch39]") {
    TextModel packed = read_model_folder(tiny("gpt2"), {}, 4).whole;
    TextModel plain = read_model_folder(tiny("gpt2"), {}, 4).whole;
    unpack_all(plain);
    std::vector<Gradients> gradients;
    for (TextModel* model : {&packed, &plain}) {
        model->use_chat_layout({5, 7});
        const auto adapter = adapter_for(*model, 2);
        Random random(1);
        for (auto [name, matrix] : adapter->parameters().all()) {
            matrix.assign(random_normal(matrix.rows(), matrix.columns(), 0.05, random));
        }
        gradients.push_back(batch_gradients(model->model(), {{{}, {5, 9, 7, 11}}}, {0},
                                            {.learning = adapter->parameters()})
                                .gradients);
        const Matrix apart = logits_of(*model);
        adapter->merge();
        check_close(logits_of(*model), apart, 1e-3);
    }
    for (Size i = 0; i < gradients[0].size(); ++i) {
        check_close(gradients[0][i], gradients[1][i], 1e-3);
    }
    CHECK(packed.model().parameters().find("stack.0.feed_forward.expand.weight").packed() !=
          nullptr);
}

TEST_CASE("attention that threads share is the usual attention", "[ch39]") {
    const Size queries = GENERATE(1, 2, 101);
    Random random(queries);
    const Tensor q(random_normal(queries, 6 * 64, 1, random));
    const Tensor k(random_normal(310, 2 * 64, 1, random));
    const Tensor v(random_normal(310, 2 * 64, 1, random));
    KeyValueCache cache(400, 1);
    const Scope scope{.queries = {{0, queries}},
                      .keys = {{7, 300}},
                      .mask = GENERATE(Mask::causal(), Mask::none()),
                      .cache = &cache,
                      .group = 3};
    const Matrix usual = packed_attention(q, k, v, 6, scope).value();
    const UsingProducts shared({.threads = 2});
    REQUIRE(is_worth_sharing(6, scope));
    check_close(shared_attention(q, k, v, 6, scope).value(), usual);
}

TEST_CASE("the limit on a model's size follows its bytes", "[ch39]") {
    StackConfig large{.vocabulary = 151936,
                      .layers = 36,  // about 4,000 million weights
                      .layer = {.d_model = 2560,
                                .heads = 32,
                                .d_k = 128,
                                .d_v = 128,
                                .d_ff = 9728,
                                .gated = true,
                                .kv_heads = 8},
                      .positions = PositionScheme::rope,
                      .max_length = 16384,
                      .weight_bits = 4};
    CHECK_NOTHROW(checked(large));
    large.weight_bits = 16;
    CHECK_THROWS_WITH(checked(large), ContainsSubstring("2000 million in 16 bits; see --bits"));
}

TEST_CASE("the program of chapter 39 prints the worked example", "[ch39]") {
    CHECK_THAT(run("ch39", {"--by-hand"}).output,
               ContainsSubstring("scale 0.125, zero 4") && ContainsSubstring("0.875"));
}
