#include <cmath>

#include "25-transfer/two_weights.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/text/lines.hpp"
#include "clearhead/train/freeze.hpp"
#include "clearhead/train/gradients.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/small_data.hpp"

using namespace clearhead;
using namespace clearhead::ch25;
using namespace clearhead::test;

namespace {

const ModelConfig small{.vocabulary = 9,
                        .encoder_layers = 2,
                        .decoder_layers = 2,
                        .layer = {.d_model = 8, .heads = 2, .d_ff = 8}};
const Examples pairs = {{{4, 5, end_id}, {6, 7, end_id}}, {{8, end_id}, {4, end_id}}};

}  // namespace

TEST_CASE("zeroing a gradient does not freeze a weight, and leaving it out does", "[ch25]") {
    // Decay keeps 1 − 0.1 · 0.5 = 0.95, and Adam's first step is 0.1 wherever the gradient is not
    // 0.
    const AfterStep learns = one_step(Treatment::learns);
    CHECK(learns.gradient_length == Approx(13));  // √(3² + 4² + 12²)
    check_close(learns.b, {{0.95F}, {0.85F}});
    check_close(one_step(Treatment::gradient_zeroed).b, {{0.95F}, {0.95F}});

    const AfterStep frozen = one_step(Treatment::left_out);
    CHECK(frozen.gradient_length == Approx(5));
    check_close(frozen.a, {{0.85F}, {0.85F}});
    check_close(frozen.b, {{1.0F}, {1.0F}}, 0);
}

TEST_CASE("a part is matched by whole names", "[ch25]") {
    CHECK(belongs_to("decoder.1.feed_forward.expand.bias", "decoder.1"));
    CHECK(belongs_to("decoder.1.feed_forward.expand.bias", "feed_forward"));
    CHECK(belongs_to("decoder.1.feed_forward.expand.bias", "bias"));
    CHECK_FALSE(belongs_to("decoder.10.feed_forward.expand.bias", "decoder.1"));
    CHECK_FALSE(belongs_to("decoder.1.feed_forward_norm.gain", "feed_forward"));
    CHECK_THROWS_WITH(without(Transformer(small).parameters(), "coder"),
                      ContainsSubstring("'coder'") && ContainsSubstring("encoder.1"));
}

TEST_CASE("gradients pass through frozen layers, and only the others are clipped", "[ch25]") {
    Transformer model(small);
    const Gradients all = batch_gradients(model, pairs, {0, 1}).gradients;
    const Parameters learning = without(model.parameters(), "decoder,embedding");
    const Gradients some = batch_gradients(model, pairs, {0, 1}, {.learning = learning}).gradients;

    Size next = 0;
    double squares = 0;
    for (Size i = 0; i < all.size(); ++i) {
        if (model.parameters().all()[i].name.starts_with("encoder.")) {
            check_close(some.at(next++), all[i], 0);
            squares += row_dot(all[i], all[i]);
        }
    }
    CHECK(next == some.size());
    const TrainingState state =
        train(model, {pairs}, {.steps = 1, .dropout = 0, .smoothing = 0, .threads = 1},
              {.quiet = true, .learning = learning});
    CHECK(state.metrics[0].gradient_norm == Approx(std::sqrt(squares)).epsilon(1e-4));
}

TEST_CASE("weight decay and averaging leave frozen weights alone", "[ch25]") {
    const Transformer before(small);
    const Transformer model(small);  // the same seed gives the same weights
    const Parameters learning = without(model.parameters(), "encoder");
    train(
        model, {pairs},
        {.steps = 4, .adam = {.weight_decay = 0.5}, .average = 3, .average_every = 1, .threads = 1},
        {.quiet = true, .learning = learning});
    for (const auto& [name, tensor] : model.parameters().all()) {
        if (name.starts_with("encoder.")) {
            check_close(tensor.value(), before.parameters().find(name).value(), 0);
        }
    }
    CHECK(model.source_embedding.table.value()(4, 0) !=
          before.source_embedding.table.value()(4, 0));
}

TEST_CASE("the program runs on French, and says so when it has none", "[ch25]") {
    const SmallData data;
    const Arguments quick{"--steps", "1", "--threads", "1", "--out", data.folder / "out"};
    const Outcome built_in = run("ch25", quick);
    REQUIRE(built_in.status == 0);
    CHECK_THAT(built_in.output, ContainsSubstring("It has no French"));

    REQUIRE(run("ch25", quick + Arguments{"--data", data.folder / "captions"}).status == 0);
    const Lines table = read_lines(data.folder / "out/transfer.csv");
    REQUIRE(table.size() == 4);
    CHECK(table[0] == "model,seeds,loss per sentence,French BLEU,German BLEU");
    CHECK(run("ch25", {"--pairs", "0"}).status == 2);
}
