// Chapter 16: BLEU, the tiny recipe, validation, checkpoint averaging and the report on a run.

#include <cmath>
#include <string>
#include <vector>

#include "16-multi30k/history.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/text/bleu.hpp"
#include "clearhead/train/gradients.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/support.hpp"

using namespace clearhead;

namespace {

constexpr const char* hypothesis = "A man eats lunch to a restaurant .";
constexpr const char* reference = "A man in a restaurant having lunch .";

Transformer small_model() {
    return Transformer({.vocabulary = 8,
                        .encoder_layers = 1,
                        .decoder_layers = 1,
                        .layer = {.d_model = 8, .heads = 2, .d_ff = 8}});
}

Examples two_examples() {
    return {{{4, 5, end_id}, {6, 7, end_id}}, {{7, end_id}, {5, 4, 6, end_id}}};
}

}  // namespace

TEST_CASE("BLEU of the worked example", "[ch16]") {
    // Matches: 6 of 8 words; "A man" and "a restaurant" of 7 pairs; none of 6 triples, which counts
    // as 1/2; none of 5 runs of four, which counts as 1/4. (6/8 · 2/7 · 1/12 · 1/20)^¼ = 0.1729.
    const Bleu bleu = corpus_bleu({hypothesis}, {reference});
    CHECK(bleu.score == Approx(17.29).margin(0.005));
    CHECK(bleu.precisions[0] == Approx(75.0));
    CHECK(bleu.precisions[1] == Approx(28.6).margin(0.05));
    CHECK(bleu.precisions[2] == Approx(8.3).margin(0.05));
    CHECK(bleu.precisions[3] == Approx(5.0));
    CHECK(bleu.brevity_penalty == 1);
}

TEST_CASE("neither repeating a word nor saying little fools BLEU", "[ch16]") {
    CHECK(corpus_bleu({"the the the the"}, {"the cat sat on the mat"}).precisions[0] == Approx(50));
    // Every precision is 100%, and 4 words against 8 cost exp(1 − 8/4).
    CHECK(corpus_bleu({"A man in a"}, {reference}).score == Approx(100 * std::exp(-1)));
    CHECK(corpus_bleu({reference}, {reference}).score == Approx(100));
}

TEST_CASE("corpus BLEU adds up the counts, and is not the mean of sentence scores", "[ch16]") {
    // A perfect line adds 8, 7, 6 and 5 matches: (14/16 · 9/14 · 6/12 · 5/10)^¼ = 0.6124.
    // The mean of 17.29 and 100 would be 58.64.
    CHECK(corpus_bleu({hypothesis, reference}, {reference, reference}).score ==
          Approx(61.24).margin(0.005));
}

TEST_CASE("a score carries a signature that tells its settings apart", "[ch16]") {
    const Bleu cased = corpus_bleu({hypothesis}, {reference});
    CHECK_THAT(cased.signature, ContainsSubstring("13a"));
    CHECK_THAT(to_string(cased), ContainsSubstring(cased.signature));
    CHECK(corpus_bleu({hypothesis}, {reference}, {.lowercase = true}).signature != cased.signature);
}

TEST_CASE("BLEU refuses unequal line counts, and names both", "[ch16]") {
    CHECK_THROWS_WITH(corpus_bleu(Lines(3, hypothesis), Lines(4, reference)),
                      ContainsSubstring("3") && ContainsSubstring("4"));
}

TEST_CASE("the tiny model has 2,349,568 parameters", "[ch16]") {
    // Attention 4 (128² + 128) = 66,048; feed-forward 2 · 128 · 256 + 256 + 128 = 65,920; a norm
    // 256. An encoder layer has 132,480 and a decoder layer 198,784. With the one table and the
    // two final norms: 8000 · 128 + 4 · 132,480 + 4 · 198,784 + 2 · 256.
    CHECK(Transformer(preset("tiny").model).parameters().count() == 2'349'568);
}

TEST_CASE("the final weights are the mean of the last snapshots", "[ch16]") {
    Transformer model = small_model();
    const Tensor weight = model.parameters().all().front().tensor;
    std::vector<Matrix> after_step(1);  // steps count from 1
    const auto keep = [&](const TrainingState&) {
        after_step.push_back(weight.value());
        return false;
    };
    train(model, {two_examples()},
          {.steps = 7, .learning_rate = 0.05, .warmup = 1, .average = 3, .average_every = 2},
          {.stop = keep, .quiet = true});

    Matrix expected = after_step.at(7);
    for (Size i = 0; i < expected.size(); ++i) {
        expected.flat(i) = (after_step[3].flat(i) + after_step[5].flat(i) + expected.flat(i)) / 3;
    }
    test::check_close(weight.value(), expected, 1e-6);
}

TEST_CASE("validation measures the model and does not change it", "[ch16]") {
    const TrainingConfig config{.epochs = 3, .warmup = 1, .dropout = 0.3};
    const Examples valid = {{{6, end_id}, {7, 7, end_id}}};
    Transformer watched = small_model();
    Transformer unwatched = small_model();
    const Metrics metrics =
        train(watched, {two_examples(), valid}, config, {.quiet = true}).metrics;
    train(unwatched, {two_examples()}, config, {.quiet = true});
    for (const Parameter& weight : watched.parameters().all()) {
        test::check_close(unwatched.parameters().find(weight.name).value(), weight.tensor.value(),
                          0);
    }
    CHECK(metrics.back().validation_loss == validation_loss(unwatched, valid));
}

TEST_CASE("metrics are read back by epoch, and a damaged file is refused", "[ch16]") {
    const test::ScratchFolder folder;
    const Path file = folder / "metrics.csv";
    const std::string csv = metrics_csv(
        {{.step = 1, .epoch = 1, .tokens = 10, .seconds = 1, .loss = 4},
         {.step = 2, .epoch = 1, .tokens = 30, .seconds = 1, .loss = 2, .validation_loss = 1.5},
         {.step = 3, .epoch = 2, .tokens = 10, .seconds = 1, .loss = 1}});
    write_file(file, csv);
    const std::vector<Metrics> epochs = ch16::by_epoch(ch16::read_metrics(file));
    REQUIRE(epochs.size() == 2);
    CHECK(recent(epochs[0], 2).loss == Approx(2.5));  // (10 · 4 + 30 · 2) / 40
    CHECK(epochs[0].back().validation_loss == 1.5);
    CHECK_FALSE(epochs[1].back().validation_loss.has_value());

    write_file(file, csv + "4,2,oops\n");
    CHECK_THROWS_WITH(ch16::read_metrics(file), ContainsSubstring("line 5"));
    write_file(file, "step\n1\n");
    CHECK_THROWS_WITH(ch16::read_metrics(file), ContainsSubstring("does not hold the metrics"));
}

TEST_CASE("the BLEU program scores the worked example or the reader's sentences", "[ch16]") {
    const test::Outcome outcome = test::run("ch16");
    REQUIRE(outcome.status == 0);
    for (const char* number : {"17.29", "75.0", "28.6", "8.3", "132480", "198784", "2349568"}) {
        CHECK_THAT(outcome.output, ContainsSubstring(number));
    }
    CHECK_THAT(test::run("ch16", {"--hypothesis", "A man in a", "--reference", reference}).output,
               ContainsSubstring("36.79"));

    const std::vector<std::vector<std::string>> refused = {
        {"--hypothesis", "alone"},
        {"--hypothesis", "\xff", "--reference", "a"},
        {"--data", "somewhere"},
        {"--model", "no-such-folder"},
        {"--train", "--preset", "no-such-preset"}};
    for (const auto& arguments : refused) {
        const test::Outcome refusal = test::run("ch16", arguments);
        CHECK(refusal.status != 0);
        CHECK(refusal.output.empty());
    }
}

TEST_CASE("a report gives corpus BLEU of free-running output, with its signature", "[ch16]") {
    const test::ScratchFolder folder;
    const Corpus corpus{{"Ein Hund läuft im Park.", "Eine Frau liest ein Buch."},
                        {"A dog runs in the park.", "A woman is reading a book."}};
    for (const std::string split : {"train", "val", "test"}) {
        write_file(folder / (split + ".de"), join_lines(corpus.source));
        write_file(folder / (split + ".en"), join_lines(corpus.target));
    }
    const std::string data = folder.path().string();
    const std::string model = (folder / "run").string();
    const test::Outcome trained = test::run("ch16", {"--train", "--data", data, "--preset",
                                                     "captions", "--steps", "20", "--out", model});
    REQUIRE(trained.status == 0);
    const test::Outcome reported =
        test::run("ch16", {"--model", model, "--data", data, "--figures", data});
    CHECK_THAT(read_file(folder / "curves.svg"), ContainsSubstring("validation"));

    for (const Size width : {1, 5}) {
        const Lines output = load_translator(model).translate(corpus.source, {.width = width});
        const std::string score = to_string(corpus_bleu(output, corpus.target));
        CHECK_THAT(trained.output, ContainsSubstring(score));
        CHECK_THAT(reported.output, ContainsSubstring(score));
    }
}

TEST_CASE("a score on the built-in corpus is called synthetic", "[ch16]") {
    const test::Outcome outcome = test::run("ch16", {"--train", "--steps", "1"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("synthetic"));
}

TEST_CASE("the shipped model translates the introduction's sentence", "[ch16]") {
    CHECK(load_translator(shipped_model_folder()).translate({"Der Hund hat den Ball gefangen."}) ==
          Lines{"The dog has caught the ball."});
}
