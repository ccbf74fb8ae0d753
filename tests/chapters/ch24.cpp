// Chapter 24: masking, sampling, and the two models that they serve.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "24-family/blanks.hpp"
#include "24-family/family.hpp"
#include "24-family/writing.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/decode/prompt.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/text/masking.hpp"
#include "clearhead/train/gradients.hpp"
#include "common/table_model.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::ch24;
using namespace clearhead::test;

namespace {

constexpr TokenId a = 4;
constexpr TokenId b = 5;
constexpr TokenId c = 6;

StackConfig small_shape(Size vocabulary) {
    return {.vocabulary = vocabulary,
            .layers = 1,
            .layer = {.d_model = 16, .heads = 2, .d_ff = 32, .norm = Norm::pre},
            .max_length = 12};
}

TrainingConfig short_training() {
    return {.steps = 200,
            .batch_tokens = 100,
            .learning_rate = 1e-2,
            .warmup = 10,
            .dropout = 0,
            .smoothing = 0,
            .threads = 1};
}

/// Checks that an event of chance p came up within four standard deviations of `trials` · p times.
void check_frequency(double count, double trials, double p) {
    CHECK(count == Approx(trials * p).margin(4 * std::sqrt(trials * p * (1 - p))));
}

/// Writes a, b or c with chances 0.5, 0.3 and 0.2, and then ends.
example::TableModel one_word_model() {
    return {{"a", "b", "c"}, Matrix{{0, 0.5, 0.3, 0.2}, {1, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}}};
}

/// A corpus in which both languages of all three splits have these lines.
void write_corpus(const ScratchFolder& folder, const std::string& lines) {
    for (const char* name : {"train.de", "train.en", "val.de", "val.en", "test.de", "test.en"}) {
        write_file(folder / name, lines);
    }
}

}  // namespace

TEST_CASE("temperature and top-k give the probabilities of the page", "[ch24]") {
    const Matrix logits{{2, 1, 0, -1}};
    // e², e, 1 and 1/e are 7.3891, 2.7183, 1 and 0.3679, which add up to 11.4752.
    check_close(sampling_probabilities(logits), {{0.6439, 0.2369, 0.0871, 0.0321}}, 1e-4);
    // Doubled logits give 54.598, 7.3891, 1 and 0.1353, which add up to 63.1225.
    check_close(sampling_probabilities(logits, {0.5, 0}), {{0.8650, 0.1171, 0.0158, 0.0021}}, 1e-4);
    // Halved logits give 2.7183, 1.6487, 1 and 0.6065, which add up to 5.9735.
    check_close(sampling_probabilities(logits, {2, 0}), {{0.4551, 0.2760, 0.1674, 0.1015}}, 1e-4);
    // 7.3891 and 2.7183 alone add up to 10.1073, and 2.7183 and 1.6487 to 4.3670.
    check_close(sampling_probabilities(logits, {1, 2}), {{0.7311, 0.2689, 0, 0}}, 1e-4);
    check_close(sampling_probabilities(logits, {2, 2}), {{0.6225, 0.3775, 0, 0}}, 1e-4);
    check_close(sampling_probabilities(logits, {1, 99}), softmax_rows(logits));
}

TEST_CASE("sampling survives ties and extreme temperatures, and refuses nonsense", "[ch24]") {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    const Matrix logits{{-infinity, 1e4, 1e4, 1e4, -1e4}};
    check_close(sampling_probabilities(logits, {0, 0}), {{0, 1, 0, 0, 0}}, 0);
    check_close(sampling_probabilities(logits, {1, 2}), {{0, 0.5, 0.5, 0, 0}});
    check_close(sampling_probabilities(logits, {1e300, 0}), {{0, 0.25, 0.25, 0.25, 0.25}});
    check_close(sampling_probabilities({{1, 3, 2}}, {1e-300, 0}), {{0, 1, 0}}, 0);
    for (const double bad : {-1.0, double{infinity}, std::nan("")}) {
        CHECK_THROWS_WITH(sampling_probabilities(logits, {bad, 0}),
                          ContainsSubstring("temperature"));
    }
    CHECK_THROWS_WITH(sampling_probabilities({{1, std::nanf("")}}),
                      ContainsSubstring("cannot sample"));
    CHECK_THROWS_WITH(sampling_probabilities(filled(1, 2, -infinity)),
                      ContainsSubstring("cannot sample"));
}

TEST_CASE("a draw lands on the token whose stretch holds it, and never on a chance of 0",
          "[ch24]") {
    const Matrix p{{0, 0.5, 0, 0.25, 0.2499, 0}};  // the sum falls short of 1, as by rounding
    CHECK(token_at(row(p, 0), 0) == 1);
    CHECK(token_at(row(p, 0), 0.499) == 1);
    CHECK(token_at(row(p, 0), 0.5) == 3);
    CHECK(token_at(row(p, 0), 0.8) == 4);
    CHECK(token_at(row(p, 0), 0.99999) == 4);
}

TEST_CASE("tokens are drawn as often as their probabilities say", "[ch24]") {
    constexpr Size trials = 10000;
    const auto check = [](const SamplingSettings& settings, const std::vector<double>& chances) {
        example::TableModel model = one_word_model();
        std::map<Ids, double> tally;
        for (const Ids& output : sample(model, std::vector<Size>(trials, 5), settings, 1)) {
            ++tally[output];
        }
        for (Size i = 0; i < chances.size(); ++i) {
            check_frequency(tally[{a + i, end_id}], trials, chances[i]);
        }
        CHECK(tally.size() == 3);  // and nothing else was written
    };
    check({1, 0}, {0.5, 0.3, 0.2});
    check({0.5, 0}, {25 / 38.0, 9 / 38.0, 4 / 38.0});  // squares: 0.25, 0.09 and 0.04
    check({1, 2}, {5 / 8.0, 3 / 8.0, 0});
}

TEST_CASE("each step of a sample has a fresh random number", "[ch24]") {
    constexpr Size trials = 4000;
    example::TableModel coin({"a", "b"}, Matrix{{0, 0.5, 0.5}, {0, 0.5, 0.5}, {0, 0.5, 0.5}});
    const std::vector<Ids> outputs = sample(coin, std::vector<Size>(trials, 2), {}, 1);
    for (const Ids& pair : std::vector<Ids>{{a, a}, {a, b}, {b, a}, {b, b}}) {
        check_frequency(std::ranges::count(outputs, pair), trials, 0.25);
    }
}

TEST_CASE("temperature 0 and top-k 1 are greedy, and a seed repeats its samples", "[ch24]") {
    const DecoderOnly model(small_shape(9));
    const std::vector<Ids> prompts = {{}, {a}, {b, c}};
    const auto sampled = [&](const SamplingSettings& settings, Size seed, Size count = 3) {
        PromptPredictor predictor(model, prompts);
        return sample(predictor, std::vector<Size>(count, 8), settings, seed);
    };
    PromptPredictor predictor(model, prompts);
    const std::vector<Ids> greedy = greedy_search(predictor, {8, 8, 8});
    CHECK(sampled({0, 0}, 1) == greedy);
    CHECK(sampled({5, 1}, 2) == greedy);
    CHECK(sampled({5, 0}, 1) == sampled({5, 0}, 1));
    CHECK(sampled({5, 0}, 1) != sampled({5, 0}, 2));
    CHECK(sampled({5, 0}, 1, 1)[0] == sampled({5, 0}, 1)[0]);
}

TEST_CASE("a prompt is read as training would read it", "[ch24]") {
    const DecoderOnly model(small_shape(9));
    const Matrix forced = model.logits(Ids{}, Ids{a, b, c, end_id}).value();
    PromptPredictor predictor(model, {{a, b}, {}});
    check_close(predictor.extend(starts(2)), pick_rows(forced, {2, 0}), 1e-4);
    check_close(predictor.extend({{1, a}, {0, c}}), pick_rows(forced, {1, 3}), 1e-4);
}

TEST_CASE("masking chooses 15% of the words, and treats them 80, 10 and 10", "[ch24]") {
    constexpr Size tokens = 1004;
    constexpr Size trials = 3000;
    Ids sentence = {start_id, unknown_id, end_id};
    for (TokenId word = 100; word < 120; ++word) {
        sentence.push_back(word);
    }
    Random random(1);
    std::map<std::string, double> fates;
    std::vector<double> chosen(sentence.size());
    for (Size trial = 0; trial < trials; ++trial) {
        const auto [source, target] = mask_tokens(sentence, tokens, random);
        REQUIRE(std::ranges::count(target, pad_id) == 20);  // 3 of the 20 words are asked for
        for (Size i = 0; i < sentence.size(); ++i) {
            if (target[i] == pad_id) {
                fates["wrong"] += source[i] == sentence[i] ? 0 : 1;
                continue;
            }
            ++chosen[i];
            fates["wrong"] +=
                target[i] != sentence[i] || source[i] < special_tokens || source[i] > tokens ? 1
                                                                                             : 0;
            ++fates[source[i] == 1004 ? "masked" : source[i] == sentence[i] ? "kept" : "replaced"];
        }
    }
    CHECK(fates["wrong"] == 0);
    check_frequency(fates["masked"], 3 * trials, 0.8);
    check_frequency(fates["replaced"], 3 * trials, 0.0999);  // 1 in 1,000 draws the same word
    check_frequency(fates["kept"], 3 * trials, 0.1001);
    for (Size i = 0; i < sentence.size(); ++i) {
        check_frequency(chosen[i], trials, sentence[i] < special_tokens ? 0 : 0.15);
    }
}

TEST_CASE("masking copes with short sentences, and refuses bad shares", "[ch24]") {
    Random random(1);
    CHECK(mask_tokens({a, end_id}, 7, random).target == Ids{a, pad_id});
    CHECK(mask_tokens({end_id}, 7, random).target == Ids{pad_id});
    CHECK(mask_tokens({}, 7, random).source.empty());
    CHECK(mask_tokens({a, b, end_id}, 7, random, {1, 1, 0}).source == Ids{7, 7, end_id});
    CHECK_THROWS_WITH(mask_tokens({a}, 7, random, {.chosen = 0}), ContainsSubstring("chosen"));
    CHECK_THROWS_WITH(mask_tokens({a}, 7, random, {.masked = 0.95}), ContainsSubstring("add up"));
    CHECK_THROWS_WITH(mask_tokens({7}, 7, random), ContainsSubstring("token 7"));
}

TEST_CASE("only the chosen places cost any loss", "[ch24]") {
    const EncoderOnly model(small_shape(8));
    const Examples examples = {{{a, 7, c, a, end_id}, {pad_id, b, pad_id, a, pad_id}}};
    const Matrix log_p = log_softmax_rows(model.classify(examples[0].source).value());
    CHECK(validation_loss(model, examples) == Approx(-(log_p(1, b) + log_p(3, a)) / 2));
}

TEST_CASE("an encoder learns to look ahead, which a decoder cannot", "[ch24]") {
    // Either of two words comes first, and the last word gives it away.
    const std::vector<Ids> text = {{a, c, 7, end_id}, {b, c, 8, end_id}};
    EncoderOnly encoder(small_shape(10));
    DecoderOnly decoder(small_shape(9));
    train(encoder, {masked_examples(text, 9, 200, 1)}, short_training(), {.quiet = true});
    train(decoder, {next_token_examples(text)}, short_training(), {.quiet = true});
    for (const Ids& sentence : text) {
        const Blank blank{{mask_id(9), c, sentence[2], end_id}, 0};
        CHECK(softmax_rows(by_encoder(encoder)(blank))(0, sentence[0]) > 0.9);
        CHECK(softmax_rows(by_decoder(decoder)(blank))(0, sentence[0]) == Approx(0.5).margin(0.05));
        CHECK(write_captions(decoder, {sentence[0]}, 1, {0, 0}, 1)[0] == sentence);
    }
    // The first word tells the decoder which word is the last.
    CHECK(row_argmax(by_decoder(decoder)({{b, c, mask_id(9), end_id}, 2})) == 8);
    // One toss of a coin in four tokens is the least loss that a decoder can have.
    CHECK(validation_loss(decoder, next_token_examples(text)) ==
          Approx(std::log(2) / 4).margin(0.01));
}

TEST_CASE("the baselines count as a pencil does", "[ch24]") {
    example::Neighbours seen(7);
    for (const Ids& sentence : {Ids{a, b, end_id}, {a, b, end_id}, {a, c, end_id}}) {
        seen.add(sentence);
    }
    const auto chances = [&](Size neighbours, const Blank& blank) -> Matrix {
        return xt::exp(by_counting(seen, neighbours)(blank));
    };
    const Blank after_a{{a, 7, end_id}, 1};
    // Counts of 0, 0, 0, 3, 3, 2 and 1, each plus one, out of 9 + 7.
    check_close(chances(0, after_a) * 16, {{1, 1, 1, 4, 4, 3, 2}}, 1e-4);
    // a was followed 3 times, by 2 different tokens: (c(a, w) + 2 p(w)) / 5, in fortieths.
    check_close(chances(1, after_a) * 40, {{1, 1, 1, 4, 4, 19, 10}}, 1e-4);
    check_close(chances(1, {{unknown_id, 7, end_id}, 1}), chances(0, after_a));
    // p(a | <s>) = (3 + 4/16) / 4 = 13/16.
    CHECK(chances(1, {{7, b, end_id}, 0})(0, a) == Approx(13 / 16.0));
    // p(</s> | b) = (2 + 4/16) / 3 = 3/4, and p(</s> | c) = (1 + 4/16) / 2 = 5/8.
    CHECK(chances(2, after_a)(0, b) == Approx(19 / 40.0 * 3 / 4));
    CHECK(chances(2, after_a)(0, c) == Approx(10 / 40.0 * 5 / 8));
}

TEST_CASE("blanks are marked among words, and no filler is shown the answer", "[ch24]") {
    std::vector<Ids> shown;
    const Filler filler = [&](const Blank& blank) {
        shown.push_back(blank.sentence);
        return Matrix{{9, 9, 9, 9, std::log(2.0F), 0, 0, 9}};  // a, b and c get 1/2, 1/4 and 1/4
    };
    const Marks marks = mark_blanks(filler, {{a, unknown_id, b, end_id}, {a, c, end_id}}, 7);
    CHECK(shown == std::vector<Ids>{{7, unknown_id, b, end_id}, {a, 7, end_id}});
    CHECK(marks.accuracy == 0.5);
    CHECK(marks.loss == Approx((std::log(2) + std::log(4)) / 2));
}

TEST_CASE("captions keep to known words and to the model's length", "[ch24]") {
    const DecoderOnly model(small_shape(9));
    for (const Ids& caption : write_captions(model, Ids(9, a), 50, {10, 0}, 1)) {
        CHECK(std::ranges::min(caption) >= end_id);
        CHECK((caption.size() == 12 || (caption.size() < 12 && caption.back() == end_id)));
    }
}

TEST_CASE("the program saves models that the command can use", "[ch24]") {
    const ScratchFolder folder;
    std::string lines;
    for (Size i = 0; i < 100; ++i) {
        lines += "Two dogs are sleeping.\nA cat is running.\n";
    }
    write_corpus(folder, lines);
    const std::string here = folder.path().string();
    const Outcome trained = run("ch24", {"--data", here, "--threads", "1", "--out", here});
    REQUIRE(trained.status == 0);
    CHECK_THAT(trained.output, ContainsSubstring("334 blanks"));
    CHECK_THAT(trained.output, ContainsSubstring("\n  Two dogs are sleeping.\n"));

    const std::string encoder = (folder / "encoder").string();
    const std::string decoder = (folder / "decoder").string();
    CHECK(run("clearhead", {"fill", "--model", encoder, "A [MASK] is running."})
              .output.starts_with("cat\t"));
    CHECK(run("clearhead", {"generate", "--model", decoder, "--temperature", "0", "Two dogs"})
              .output == " are sleeping.\n");
}

TEST_CASE("the program works the example, and names what it refuses", "[ch24]") {
    CHECK_THAT(run("ch24", {"--by-hand"}).output, ContainsSubstring("0.1015  eating"));
    const ScratchFolder overlong;
    std::string line;
    for (Size i = 0; i < max_length; ++i) {
        line += "dog ";
    }
    write_corpus(overlong, line + "\n");
    const std::vector<std::pair<Arguments, std::string>> refusals = {
        {{"--temperature", "-1"}, "temperature"},
        {{"--temperature", "nan"}, "temperature"},
        {{"--top-k", "-1"}, "--top-k"},
        {{"--top-k", "2.5"}, "--top-k"},
        {{"--data", overlong.path().string()}, "no line of 1 to 63 tokens"}};
    for (const auto& [arguments, cause] : refusals) {
        const Outcome outcome = run("ch24", arguments);
        CHECK(outcome.status != 0);
        CHECK_THAT(outcome.errors, ContainsSubstring(cause));
    }
}
