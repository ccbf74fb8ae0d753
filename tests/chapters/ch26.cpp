#include <cmath>
#include <string>
#include <vector>

#include "26-speed/alternatives.hpp"
#include "26-speed/counts.hpp"
#include "26-speed/measure.hpp"
#include "26-speed/trials.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/tensor/error.hpp"
#include "support/support.hpp"

using namespace clearhead;
using test::check_close;

namespace {

Example of_lengths(Size source, Size target) {
    return {Ids(source, end_id), Ids(target, end_id)};
}

}  // namespace

TEST_CASE("the FLOPs of tiny, by hand", "[ch26]") {
    const ch26::Flops flops = ch26::count_flops(preset("tiny").model, 14, 14);
    CHECK(flops.projections == Size{14} * 4'718'592);   // 6 · 12 · 4 · 128 · 128
    CHECK(flops.feed_forward == Size{14} * 3'145'728);  // 6 · 8 · 2 · 128 · 256
    CHECK(flops.generator == Size{14} * 6'144'000);     // 6 · 128 · 8000
    CHECK(flops.attention == Size{14} * 258'048);       // 6 · 12 · 2 · 14 · 128
    CHECK(flops.total() == Size{14} * 14'266'368);
}

TEST_CASE("the count tells apart source and target, the stacks, and keys and values", "[ch26]") {
    const ModelConfig config{.vocabulary = 10,
                             .encoder_layers = 1,
                             .decoder_layers = 2,
                             .layer = {.d_model = 4, .heads = 2, .d_k = 3, .d_v = 1, .d_ff = 7}};
    const ch26::Flops flops = ch26::count_flops(config, 5, 3);
    // W^Q and W^K have 24 weights each, and W^V and W^O have 8. The encoder puts 5 rows through all
    // four: 320. A decoder layer puts 3 through all four, 3 through W^Q and W^O, and 5 through W^K
    // and W^V: 192 + 96 + 160 = 448.
    CHECK(flops.projections == Size{6} * (320 + 2 * 448));
    // 25 + 2 · (9 + 15) = 73 pairs of query and key, each with 2 heads of 3 + 1 numbers.
    CHECK(flops.attention == Size{6} * 73 * 8);
    CHECK(flops.feed_forward == Size{6} * (5 + 2 * 3) * 56);
    CHECK(flops.generator == Size{6} * 3 * 40);
}

TEST_CASE("a token costs 6 FLOPs for each weight in the real model's matrices", "[ch26]") {
    const ModelConfig config{.vocabulary = 11,
                             .encoder_layers = 3,
                             .decoder_layers = 2,
                             .layer = {.d_model = 8, .heads = 2, .d_k = 3, .d_v = 5, .d_ff = 7}};
    const Transformer model(config);
    Size weights = 0;
    for (const Parameter& parameter : model.parameters().all()) {
        if (parameter.tensor.rows() > 1) {  // biases and gains are single rows
            weights += parameter.tensor.value().size();
        }
    }
    const ch26::Flops flops = ch26::count_flops(config, 1, 1);
    CHECK(flops.total() - flops.attention == 6 * weights);
}

TEST_CASE("attention is half of tiny's work at 760 tokens", "[ch26]") {
    const ch26::Flops flops = ch26::count_flops(preset("tiny").model, 760, 760);
    CHECK(2 * flops.attention == flops.total());  // 14,008,320 / 18,432 = 760
}

TEST_CASE("rows of padding, by hand", "[ch26]") {
    const Examples examples{of_lengths(2, 3), of_lengths(6, 5), of_lengths(3, 2), of_lengths(5, 6)};
    const std::vector<Batch> batches{{0, 1}, {2, 3}};
    const std::vector<Batch> sorted = ch26::sorted_by_length(examples, batches);
    CHECK(sorted == std::vector<Batch>{{0, 2}, {3, 1}});
    CHECK(ch26::packed_rows(examples, batches) == 32);
    CHECK(ch26::padded_rows(examples, batches) == 44);  // 2 (6 + 5) + 2 (5 + 6)
    CHECK(ch26::padded_rows(examples, sorted) == 36);   // 2 (3 + 3) + 2 (6 + 6)
}

TEST_CASE("broadcasting and sweeping give the same softmax", "[ch26]") {
    Random random(1);
    const Matrix scores = random_normal(5, 70, 3, random);
    check_close(ch26::softmax_by_broadcasting(scores), softmax_rows(scores));
    check_close(ch26::softmax_in_sweeps(scores), softmax_rows(scores));
    check_close(ch26::softmax_by_broadcasting(Matrix{{114, 112}, {-200, -201}}),
                Matrix{{0.8808F, 0.1192F}, {0.7311F, 0.2689F}}, 1e-4);  // as in chapter 3
}

TEST_CASE("the fused and the separate loss agree, and so do their gradients", "[ch26]") {
    const Smoothing smoothing{GENERATE(0.0F, 0.1F), GENERATE(Spread::all, Spread::others), true};
    Random random(2);
    const Tensor logits(random_normal(4, 70, 2, random));
    const Ids targets{5, 69, pad_id, 1};
    const ch26::Loss fused = ch26::fused_loss(logits, targets, smoothing);
    const ch26::Loss separate = ch26::separate_loss(logits, targets, smoothing);
    CHECK(separate.value == Approx(fused.value).epsilon(1e-5));
    check_close(separate.gradient, fused.gradient);
}

TEST_CASE("only the fused loss survives a probability that rounds to 0", "[ch26]") {
    const Tensor logits(Matrix{{0, -200}});  // p = [1, 0] and t = [0, 1]
    const ch26::Loss fused = ch26::fused_loss(logits, {1}, {});
    CHECK(fused.value == Approx(200));
    check_close(fused.gradient, Matrix{{1, -1}});
    const ch26::Loss separate = ch26::separate_loss(logits, {1}, {});
    CHECK(std::isinf(separate.value));
    CHECK(std::isnan(separate.gradient(0, 1)));
}

TEST_CASE("a product in pieces is the same product", "[ch26]") {
    const Matrix x{{1, 2}, {3, 4}, {5, 6}};
    const Matrix w{{1, 0, 1}, {0, 1, 1}};
    const auto at_once = static_cast<Size>(GENERATE(1, 2, 3, 4));
    check_close(ch26::product_in_pieces(x, w, at_once), Matrix{{1, 2, 3}, {3, 4, 7}, {5, 6, 11}});
    CHECK_THROWS_AS(ch26::product_in_pieces(x, w, 0), Error);
}

TEST_CASE("a trial hands back its result or its failure, and changes nothing here", "[ch26]") {
    double changed = 0;
    const example::Trial trial = example::in_own_process([&] {
        changed = 7;
        return example::Trial{.megabytes = changed};
    });
    CHECK(trial.megabytes == 7);
    CHECK(changed == 0);
    CHECK_THROWS_WITH(example::in_own_process([]() -> example::Trial { fail("no memory"); }),
                      ContainsSubstring("without a result"));
}

TEST_CASE("the chart names each gain", "[ch26]") {
    const std::string chart = ch26::gains_chart({{"this & that", 4}, {"a loss", 0.5, true}});
    for (const char* text : {"this &amp; that", "4.00×", "a loss", "0.50×"}) {
        CHECK_THAT(chart, ContainsSubstring(text));
    }
}

TEST_CASE("the speed program prints the counts", "[ch26]") {
    const test::Outcome outcome = test::run("ch26");
    REQUIRE(outcome.status == 0);
    for (const char* text : {"4718592", "258048", "14266368", "sorted, padded"}) {
        CHECK_THAT(outcome.output, ContainsSubstring(text));
    }
}

TEST_CASE("the speed program refuses bad input", "[ch26]") {
    const test::ScratchFolder empty;
    const std::vector<std::vector<std::string>> refused = {
        {"--target", "0"},    {"--source", "-3"},
        {"--preset", "huge"}, {"--data", empty.path().string()},
        {"--steps", "0"},     {"--measure", "--preset", "base"}};
    for (const auto& arguments : refused) {
        const test::Outcome outcome = test::run("ch26", arguments);
        CHECK(outcome.status != 0);
        CHECK(outcome.output.empty());
        CHECK_THAT(outcome.errors, ContainsSubstring("error: "));
    }
}
