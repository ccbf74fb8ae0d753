// Chapter 19: an encoder-only model, and reversal.

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "19-reversal/mirror.hpp"
#include "19-reversal/models.hpp"
#include "19-reversal/trial.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/train/gradients.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::ch19;

TEST_CASE("a target is its source backwards, and the three sets differ", "[ch19]") {
    std::set<Ids> sequences;
    std::set<TokenId> symbols;
    for (const char* purpose : {"train", "validation", "test"}) {
        for (const auto& [source, target] : reversal_examples({100, 10}, 20, purpose)) {
            CHECK(source.size() == 100);
            CHECK(target == Ids(source.rbegin(), source.rend()));
            sequences.insert(source);
            symbols.insert(source.begin(), source.end());
        }
    }
    CHECK(sequences.size() == 60);
    CHECK(symbols == std::set<TokenId>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST_CASE("four places on a circle reverse a b b c", "[ch19]") {
    // The angle is 3π/2, whose sine is −1 and whose cosine is 0.
    const Matrix p = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    test::check_close(reflection(p), {{0, -1}, {-1, 0}});

    // Place 0 scores 0, −2, 0, 2. The exponentials 1, 0.1353, 1, 7.3891 add up to 9.5244.
    const auto [weights, z] = look_in_mirror(p, 2, one_hot({0, 1, 1, 2}, 3));
    test::check_close(pick_rows(weights, {0}), {{0.1050F, 0.0142F, 0.1050F, 0.7758F}}, 1e-4);
    test::check_close(pick_rows(z, {0}), {{0.1050F, 0.1192F, 0.7758F}}, 1e-4);
    CHECK(mirror_weight(weights) == Approx(0.7758).margin(1e-4));
}

TEST_CASE("one matrix reflects the sinusoids of every place", "[ch19]") {
    const Size length = GENERATE(2, 7, 500);
    const Matrix p = sinusoids(length, 32);
    std::vector<Size> backwards;
    for (Size i = length; i > 0; --i) {
        backwards.push_back(i - 1);
    }
    test::check_close(product(p, reflection(p)), pick_rows(p, backwards));
}

TEST_CASE("an encoder-only model sees ahead, and does not read its target", "[ch19]") {
    const EncoderOnly model = our_model(3, 4, false, 1);
    const Matrix logits = model.classify(Ids{0, 1, 2}).value();
    CHECK(shape_text(logits) == "3x4");
    CHECK(std::abs(logits(0, 0) - model.classify(Ids{0, 1, 3}).value()(0, 0)) > 1e-4);
    test::check_close(model.logits(Ids{0, 1, 2}, Ids{3, 3, 3}).value(), logits, 0);
    CHECK_THROWS_WITH(model.logits(Ids{0, 1, 2}, Ids{2, 1}),
                      ContainsSubstring("one target for each source token"));
}

TEST_CASE("symbol 0 counts towards the loss of both models", "[ch19]") {
    const Examples zeros_only = {{{0, 0, 0}, {0, 0, 0}}};
    CHECK(validation_loss(our_model(3, 4, false, 1), zeros_only) > 0);
    CHECK(validation_loss(TutorialModel(3, 4, 1), zeros_only) > 0);
}

TEST_CASE("the tutorial's model has its layers and PyTorch's starting weights", "[ch19]") {
    // Input 10·32 + 32, attention 4·(32·32 + 32), feed-forward 32·64 + 64 + 64·32 + 32, three norms
    // of 64, and a head of 32·32 + 32 + 32·10 + 10: 352 + 4224 + 4192 + 192 + 1386.
    const TutorialModel model(16, 10, 1);
    CHECK(model.parameters().count() == 10346);

    // The largest of 320 draws is close to the limit, 1/√10 = 0.3162. Xavier's would be 0.3780.
    const Real largest = row_max(model.parameters().find("input.weight").value());
    CHECK(largest > 0.3);
    CHECK(largest < 0.3163);
    CHECK_THROWS(one_hot({10}, 10));
}

TEST_CASE("PyTorch's starting weights are smaller than Xavier's", "[ch19]") {
    const auto largest = [](bool pytorch_start) {
        const EncoderOnly model = our_model(16, 10, pytorch_start, 1);
        return row_max(model.stack.encoder.layers[0].feed_forward.contract.weight.value());
    };
    // The largest of 2,048 draws is close to the limit: √(6 / (64 + 32)), or 1/√64.
    CHECK(largest(false) == Approx(0.25).margin(0.002));
    CHECK(largest(true) == Approx(0.125).margin(0.002));
}

TEST_CASE("our recipe learns to look in the mirror, and stops when it has", "[ch19]") {
    const Task task{.length = 20, .symbols = 10, .steps = 1000, .sequences = 1000};
    const Trial trial = try_recipe(task, ours);
    CHECK(trial.steps < 1000);
    CHECK(trial.valid >= good_enough);
    CHECK(trial.test >= 0.999);
    CHECK(trial.mirror > 0.5);  // even attention would give 1/20
}

TEST_CASE("the reversal program prints its test accuracy and saves its progress", "[ch19]") {
    const test::ScratchFolder folder;
    const test::Outcome outcome =
        test::run("ch19", {"--length", "8", "--symbols", "4", "--sequences", "500", "--threads",
                           "1", "--out", folder.path().string()});
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("Length 8, 4 symbols"));
    const std::string label = "\ntest accuracy: ";
    CHECK(std::stod(outcome.output.substr(outcome.output.find(label) + label.size())) >= 99.9);
    CHECK(outcome.output.ends_with("%\n"));
    CHECK_THAT(read_file(folder / "training.csv"), ContainsSubstring("step,accuracy\n25,"));
}

TEST_CASE("the long tables have a row for every run", "[ch19]") {
    const test::ScratchFolder folder;
    const test::Outcome outcome =
        test::run("ch19", {"--full", "--steps", "1", "--sequences", "1", "--threads", "1", "--out",
                           folder.path().string()});
    REQUIRE(outcome.status == 0);
    CHECK(std::ranges::count(read_file(folder / "collapse.csv"), '\n') == 1 + 5);
    CHECK(std::ranges::count(read_file(folder / "lengths.csv"), '\n') == 1 + 18);
    CHECK_THAT(read_file(folder / "lengths.csv"), ContainsSubstring("10,500,1,10.40%"));
    CHECK_THAT(read_file(folder / "collapse.csv"),
               ContainsSubstring("the tutorial's recipe,0.0005,128,0.999,1,"));
}

TEST_CASE("the reversal program refuses bad input before it trains", "[ch19]") {
    const auto arguments = GENERATE(
        test::Arguments{"--length", "0"}, test::Arguments{"--length", "-5"},
        test::Arguments{"--symbols", "1"}, test::Arguments{"--recipe", "best"},
        test::Arguments{"--table", "--symbols", "5"}, test::Arguments{"--full", "--length", "100"});
    const test::Outcome outcome = test::run("ch19", arguments);
    CHECK(outcome.status != 0);
    CHECK(outcome.output.empty());
    CHECK(outcome.errors.starts_with("error: "));
}
