#include <string>
#include <vector>

#include "10-decoder/hand_layer.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/softmax.hpp"
#include "common/example.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

ModelConfig small(Norm norm = Norm::post, bool tied = true) {
    return {.vocabulary = 20,
            .encoder_layers = 2,
            .decoder_layers = 3,
            .layer = {.d_model = 8, .heads = 2, .d_ff = 16, .norm = norm},
            .tied = tied};
}

void check_maps(const AttentionLog& log, Size layers, const std::string& shape) {
    REQUIRE(log.size() == layers);
    for (const HeadWeights& layer : log) {
        REQUIRE(layer.size() == 2);
        for (const Matrix& head : layer) {
            REQUIRE(shape_text(head) == shape);
            for (Size query = 0; query < rows(head); ++query) {
                CHECK(row_sum(row(head, query)) == Approx(1));
            }
        }
    }
}

}  // namespace

TEST_CASE("The decoder reads the target shifted right", "[ch10]") {
    const Sentences targets(std::vector<Ids>{{4, 5, end_id}, {end_id}, {6, end_id}});
    CHECK(shifted_right(targets).ids() == Ids{start_id, 4, 5, start_id, start_id, 6});
}

TEST_CASE("The decoder layer worked by hand", "[ch10]") {
    const Tensor memory = example::thinking_machines().x;       // [2 0 4 2; 0 2 2 −2]
    const Tensor x = example::embed_words({"<s> Thinking"}).x;  // [2 0 0 0; 2 0 4 2]
    DecoderScopes scopes = decoder_scopes({{0, 2}}, {{0, 2}});
    AttentionLog log;
    scopes.self.log = &log;
    scopes.cross.log = &log;
    Dropout no_dropout;
    const Tensor y = example::hand_decoder_layer()(x, memory, scopes, no_dropout);

    // Every self-attention score is 0, so a position averages itself and those before it:
    // H = X + [2 0 0 0; 2 0 2 1] = [4 0 0 0; 4 0 6 3].
    check_close(log.at(0).at(0), {{1, 0}, {0.5, 0.5}});
    // The queries are [0 0 0 0; 0 18 0 0] and the keys are the memory, so the scaled scores are
    // [0 0; 0 18]: G = H + [1 1 3 0; 0 2 2 −2] = [5 1 3 0; 4 2 8 1].
    check_close(log.at(1).at(0), {{0.5, 0.5}, {0, 1}});
    // The hidden units are [4 0 0 0 5 1; 2 0 5 0 5 7], so FFN(G) = [4 5 4 0; 2 10 −2 6].
    check_close(y.value(), {{9, 6, 7, 0}, {6, 12, 6, 7}});
}

TEST_CASE("1,000 logits, a softmax, and the largest is index 5: am", "[ch10]") {
    const Matrix logits = example::thousand_word_generator()(Tensor(Matrix{{1, 2, 0, -1}})).value();
    REQUIRE(shape_text(logits) == "1x1000");
    check_close(Block(logits).take_columns({4, 4}).copy(), {{4, 9, 5, 2}});

    const Matrix probabilities = softmax_rows(logits);
    CHECK(row_sum(probabilities) == Approx(1));
    // e⁹ / (e⁴ + e⁹ + e⁵ + e² + 996) = 8103.08 / 9309.48
    CHECK(probabilities(0, 5) == Approx(0.8704).margin(1e-4));
    CHECK(log_softmax_rows(logits)(0, 5) == Approx(-0.1388).margin(1e-4));
    CHECK(row_argmax(probabilities) == 5);
    CHECK(example::thousand_words().at(5) == "am");
}

TEST_CASE("A tied generator scores each word by its embedding", "[ch10]") {
    Embedding embedding(Parameters(), 7, example::d_model);
    const Generator generator(embedding);
    embedding.table.assign(example::thinking_machines().table.value());  // shared, so both change
    // "Thinking" is [1 0 2 1], and [9 6 7 0] · [1 0 2 1] = 23. There is no √d_model here.
    check_close(generator(Tensor(Matrix{{9, 6, 7, 0}})).value(), {{22, 0, 9, -6, 23, 13, 15}});
}

TEST_CASE("Separate embeddings cost two more tables and a bias", "[ch10]") {
    const Transformer tied(small(Norm::post, true));
    const Transformer separate(small(Norm::post, false));
    CHECK(tied.source_embedding.table.id() == tied.target_embedding.table.id());
    CHECK(separate.source_embedding.table.id() != separate.target_embedding.table.id());
    CHECK(separate.parameters().count() - tied.parameters().count() == 2 * 20 * 8 + 20);
}

TEST_CASE("The paper's decoder layer has 4,204,032 parameters", "[ch10]") {
    const Parameters parameters;
    const DecoderLayer layer(parameters, LayerShape{});
    CHECK(parameters.count() == 4204032);  // 8 · (512² + 512) + 2,099,712 + 3 · (2 · 512)
}

TEST_CASE("The default model is six encoder layers and six decoder layers", "[ch10]") {
    const Transformer model({.vocabulary = 20, .layer = small().layer});
    CHECK(model.encoder.layers.size() == 6);
    REQUIRE(model.decoder.layers.size() == 6);
    // Each decoder layer projects keys of its own from the one memory.
    CHECK(model.decoder.layers[0].cross_attention.w_k.weight.id() !=
          model.decoder.layers[1].cross_attention.w_k.weight.id());
}

TEST_CASE("A target token changes no logit up to its own, and does change the next", "[ch10]") {
    const Transformer model(small(GENERATE(Norm::post, Norm::pre), GENERATE(true, false)));
    const Ids source = {4, 5, 6, end_id};
    const Ids target = {7, 8, 9, 10, end_id};
    const Matrix before = model.logits(source, target).value();

    std::vector<Size> rows_so_far;
    for (Size i = 0; i + 1 < target.size(); ++i) {
        Ids changed = target;
        changed[i] = 19;
        const Matrix after = model.logits(source, changed).value();
        rows_so_far.push_back(i);
        check_close(pick_rows(after, rows_so_far), pick_rows(before, rows_so_far), 0);
        CHECK(after(i + 1, 0) != before(i + 1, 0));
    }
}

TEST_CASE("The first prediction hears of the last source token", "[ch10]") {
    const Transformer model(small());
    const Ids target = {7, end_id};
    CHECK(model.logits(Ids{4, 5, 6}, target).value()(0, 0) !=
          Approx(model.logits(Ids{4, 5, 9}, target).value()(0, 0)));
}

TEST_CASE("A pair has the same logits among longer ones as alone", "[ch10]") {
    const Transformer model(small(GENERATE(Norm::post, Norm::pre), GENERATE(true, false)));
    const Ids source = {4, 5, end_id};
    const Ids target = {6, end_id};
    const Sentences sources(std::vector<Ids>{{7, 8, 9, 10, end_id}, source, {9, 8, 7, end_id}});
    const Sentences targets(std::vector<Ids>{{11, 12, 13, end_id}, target, {14, 15, end_id}});
    check_close(pick_rows(model.logits(sources, targets).value(), {4, 5}),
                model.logits(source, target).value(), 1e-4);
}

TEST_CASE("Attention weights can be read for every layer and head", "[ch10]") {
    const AttentionMaps maps = Transformer(small()).attention_maps({4, 5, 6, 7}, {8, 9, end_id});
    check_maps(maps.encoder, 2, "4x4");
    check_maps(maps.decoder, 3, "3x3");
    check_maps(maps.cross, 3, "3x4");
    for (const HeadWeights& layer : maps.decoder) {
        for (const Matrix& head : layer) {
            check_close(pick_rows(head, {0}), {{1, 0, 0}}, 0);
            CHECK(head(1, 1) > 0);
            CHECK(head(1, 2) == 0);
        }
    }
}

TEST_CASE("Sentences that the model cannot read are refused", "[ch10]") {
    const Transformer model(small());
    const Ids sentence = {4, end_id};
    CHECK_THROWS_WITH(model.logits(Ids{20}, sentence), ContainsSubstring("vocabulary of 20"));
    CHECK_THROWS_WITH(model.logits(Ids(257, 4), sentence), ContainsSubstring("more than 256"));
    CHECK_THROWS_WITH(model.logits(Sentences(std::vector<Ids>{sentence, sentence}), sentence),
                      ContainsSubstring("1 sentences cannot attend to 2"));
}

TEST_CASE("The program of chapter 10", "[ch10]") {
    const Outcome usual = run("ch10");
    CHECK(usual.status == 0);
    for (const char* text : {"of 1000 is at index 5: \"am\"", "0.8704", "4204032"}) {
        CHECK_THAT(usual.output, ContainsSubstring(text));
    }
    const Outcome own = run("ch10", {"ich", "bin", "hier", "--target", "here I stand"});
    CHECK(own.status == 0);
    CHECK_THAT(own.output, ContainsSubstring("hier") && ContainsSubstring("stand"));

    const Outcome refused = run("ch10", {"--target", " "});
    CHECK(refused.status == 1);
    CHECK_THAT(refused.errors, ContainsSubstring("at least one word"));
}
