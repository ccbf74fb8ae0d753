// Chapter 29: a GPT on any text.
#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "clearhead/decode/generation.hpp"
#include "clearhead/decode/scoring.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/text/byte_bpe.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

std::string jumble(Random& random) {
    const Lines parts{" ",
                      "  ",
                      "\n",
                      "\r\n",
                      "\t",
                      "la",
                      "A",
                      "7",
                      "{",
                      "é",
                      "e\u0301",
                      "\u00ad",
                      "猫",
                      "🐕",
                      std::string(1, '\0'),
                      std::string(60, 'x')};
    std::string text;
    for (Size left = random.below(30); left > 0; --left) {
        text += parts[random.below(parts.size())];
    }
    return text;
}

/// An untrained model whose tokens are single bytes.
TextModel babbler(Size max_length, bool has_start = true) {
    return {DecoderOnly({.vocabulary = first_merge_id,
                         .layers = 1,
                         .layer = {.d_model = 8, .heads = 2, .d_ff = 8},
                         .max_length = max_length,
                         .ids = {.end = first_merge_id},
                         .has_start = has_start}),
            std::make_shared<ByteBpe>(Bpe({}))};
}

}  // namespace

TEST_CASE("the verse keeps its line breaks and its indent", "[ch29]") {
    const std::string verse = "la la\n  la la\n";
    const ByteBpe tokenizer = ByteBpe::learn({verse}, first_merge_id + 2);
    CHECK(tokenizer.pieces(tokenizer.encode(verse)) ==
          Lines{"la", "▁la", "<0x0A>", "▁", "▁la", "▁la", "<0x0A>"});
    const Examples cut = windows({verse}, tokenizer, 4);
    REQUIRE(cut.size() == 2);
    CHECK(tokenizer.pieces(cut[1].target) == Lines{"▁la", "▁la", "<0x0A>", "</s>"});
}

TEST_CASE("every byte comes back, also from a saved tokeniser", "[ch29]") {
    Random random(29);
    const ScratchFolder folder;
    const auto learned =
        learn_tokenizer(TokenizerKind::bytes, {jumble(random), jumble(random)}, 300);
    save_tokenizer(*learned, folder / "t.json");
    const auto loaded = load_tokenizer(folder / "t.json");
    for (int i = 0; i < 200; ++i) {
        const std::string text = jumble(random);
        CHECK(loaded->decode(learned->encode(text)) == text);
    }
}

TEST_CASE("holding out loses nothing, and splits no character", "[ch29]") {
    Random random(30);
    for (int i = 0; i < 100; ++i) {
        const Lines documents{jumble(random), jumble(random), "猫猫"};
        const auto [train, valid] = hold_out(documents);
        std::string joined;
        for (const Corpus& part : {train, valid}) {
            for (const std::string& text : part.target) {
                CHECK(is_utf8(text));
                joined += text;
            }
        }
        CHECK(std::ranges::is_permutation(joined, documents[0] + documents[1] + documents[2]));
    }
    CHECK(hold_out({std::string(2000, 'a')}).valid.target == Lines{std::string(200, 'a')});
}

TEST_CASE("top-p keeps the fewest tokens that reach p", "[ch29]") {
    const Matrix logits{{0, 2, -1, 1}};
    check_close(sampling_probabilities(logits, {.top_p = 0.9}), Matrix{{0.0900, 0.6652, 0, 0.2447}},
                1e-4);
    check_close(sampling_probabilities(logits, {.temperature = 0.5, .top_p = 0.9}),
                Matrix{{0, 0.8808, 0, 0.1192}}, 1e-4);
    check_close(sampling_probabilities(logits, {.top_p = 1e-9}), Matrix{{0, 1, 0, 0}});
    CHECK_THROWS_WITH(sampling_probabilities(logits, {.top_p = 0}), ContainsSubstring("top-p"));
}

TEST_CASE("a model that knows nothing pays for every choice", "[ch29]") {
    CHECK(bits_per_byte(3 * 1000, 3500) == Approx(1.2366).margin(1e-4));
    const TextModel model = babbler(4);
    model.model().parameters().find("embedding.table").mutable_value().fill(0);  // equal logits
    const TextScore score = score_text(model, "ten bytes.");
    CHECK(score.tokens == 10);
    CHECK(bits_per_byte(score.loss, score.bytes) == Approx(std::log2(260.0)));
}

TEST_CASE("text comes in whole characters, and follows from the seed", "[ch29]") {
    CHECK(whole_characters("caf\xC3") == 3);
    CHECK(whole_characters("\xC3\xA9 \xF0\x9F\x90") == 3);
    CHECK(whole_characters("🐕") == 4);
    const TextModel model = babbler(16);
    Lines shown;
    const Generated written =
        generate(model, "a", {.tokens = 300, .sampling = {5}, .show = [&](std::string_view text) {
                                  shown.emplace_back(text);
                              }});
    CHECK(shown.size() == 300);
    CHECK(std::ranges::all_of(shown, is_utf8));
    CHECK(model.tokenizer->decode(written.tokens).starts_with(written.text));
    CHECK(generate(model, "a", {.tokens = 300, .sampling = {5}}).text == written.text);
    CHECK(generate(model, "a", {.tokens = 300, .sampling = {5}, .seed = 2}).text != written.text);
}

TEST_CASE("past its context a model sees the newest tokens, and says so", "[ch29]") {
    const bool has_start = GENERATE(true, false);
    const TextModel model = babbler(6, has_start);
    const auto& network = std::get<DecoderOnly>(model.network);
    Size dropped = 0;
    Ids text{10, 11};
    const Ids prompt = has_start ? Ids{start_id, 10, 11} : text;
    SlidingPredictor predictor(network, prompt, has_start ? 1 : 0, 100,
                               [&](Size count) { dropped += count; });
    for (TokenId token = predictor.special_ids().start; text.size() < 20; text.push_back(++token)) {
        const Matrix logits = predictor.extend({{0, token}});
        Ids seen(text.begin() + static_cast<long>(dropped), text.end());
        CHECK(seen.size() >= std::min<Size>(text.size(), 5));
        seen.insert(seen.begin(), has_start ? 1 : 0, start_id);
        check_close(logits, pick_rows(network.predict(seen).value(), {seen.size() - 1}), 1e-4);
    }
    CHECK(dropped >= 13);
}

TEST_CASE("the recipe shrinks for a short text, and keeps what was chosen", "[ch29]") {
    const Recipe usual = preset("text");
    const Recipe large = fitted_to_text(usual, 100'000'000);
    CHECK(large.training.steps == usual.training.steps);
    CHECK(large.training.dropout == 0);
    const Recipe small = fitted_to_text(usual, 100'000);
    CHECK(small.training.steps < usual.training.steps);
    CHECK(small.model.vocabulary < usual.model.vocabulary);
    CHECK(small.training.dropout > 0);
    CHECK(small.training.adam.weight_decay > usual.training.adam.weight_decay);
    CHECK(large.training.adam.weight_decay == usual.training.adam.weight_decay);
    CHECK(fitted_to_text(usual, 100'000, {"steps"}).training.steps == usual.training.steps);
}

TEST_CASE("the program learns from the book, and ends with its plot", "[ch29]") {
    const ScratchFolder folder;
    const Outcome outcome = run("ch29", {"--steps", "2", "--full", "--out", folder.path()});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output,
               ContainsSubstring("> ## The idea") && ContainsSubstring("1/9 of it"));
    CHECK_THAT(read_file(folder / "scaling.svg"), ContainsSubstring("bits per byte"));
}
