// Defaults of the library that would otherwise give a wrong result with no sign of it.
#include <algorithm>
#include <cmath>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const LayerShape narrow{.d_model = 8, .heads = 2, .d_ff = 8};

/// Answers each token with a class, from a table of logits.
struct Lookup : Model {
    Tensor logits(const Sentences& source, const Sentences&, const Noise&) const override {
        return table(source.ids());
    }
    const Parameters& parameters() const override { return weights; }

    Parameters weights;
    Embedding table{weights, 2, 2};
};

std::string numbered_lines(char letter, Size count) {
    std::string text;
    for (Size i = 0; i < count; ++i) {
        text += fmt::format("{}{:08}\n", letter, i);
    }
    return text;
}

}  // namespace

TEST_CASE("class 0 is a class like any other", "[defaults]") {
    CHECK(cross_entropy(Tensor(zeros(1, 2)), {0}).value()(0, 0) == Approx(std::log(2)));

    const Ids bits{0, 1, 1, 0};
    const TrainingConfig config{
        .steps = 60, .learning_rate = 0.03, .warmup = 1, .dropout = 0, .threads = 1};
    const auto check_learns = [&](Model&& model, const Ids& source) {
        train(model, {{{source, bits}}}, config, {.quiet = true});
        const Matrix logits = model.logits(source, bits).value();
        for (Size i = 0; i < bits.size(); ++i) {
            CHECK(row_argmax(row(logits, i)) == bits[i]);
        }
    };
    check_learns(Lookup(), bits);
    check_learns(EncoderOnly({.vocabulary = 2, .layers = 1, .layer = narrow}), bits);
    check_learns(DecoderOnly({.vocabulary = 4, .classes = 2, .layers = 1, .layer = narrow}), {});
    check_learns(
        Transformer({.vocabulary = 6, .encoder_layers = 1, .decoder_layers = 1, .layer = narrow}),
        bits);
}

TEST_CASE("a model with extra weights is not saved as a folder that cannot be opened",
          "[defaults]") {
    const ScratchFolder folder;
    const DecoderOnly model({.vocabulary = 6, .layers = 1, .layer = narrow});
    Tensor extra = model.parameters().add("extra", filled(2, 2, 7));
    CHECK_THROWS_WITH(save_decoder_only(model, folder.path()), ContainsSubstring("weight extra"));
    CHECK(std::filesystem::is_empty(folder.path()));

    save_weights(model.parameters(), folder / "weights");
    extra.assign(zeros(2, 2));
    load_weights(model.parameters(), folder / "weights");
    check_close(extra.value(), filled(2, 2, 7), 0);
}

TEST_CASE("held-out pieces come from all over a text, and every file is trained on", "[defaults]") {
    const Lines files{numbered_lines('a', 10000), numbered_lines('b', 100)};
    const auto [train, valid] = hold_out(files);
    CHECK(total_bytes(valid.target) == Approx(101000 / 20).epsilon(0.1));
    for (char thousand = '0'; thousand <= '9'; ++thousand) {
        CHECK_THAT(valid.target[0], ContainsSubstring(std::string("a0000") + thousand));
    }
    REQUIRE(train.target.size() == 2);
    CHECK(train.target[1].size() > 600);

    Lines lines = split_words(join_lines(train.target) + join_lines(valid.target));
    std::ranges::sort(lines);
    CHECK((lines == split_words(files[0] + files[1])));  // each whole, and once
}

TEST_CASE("holding out loses no byte and cuts no character, whatever the sizes", "[defaults]") {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Lines files(1 + random.below(trial % 2 == 0 ? 4 : 200));
        for (std::string& file : files) {
            for (Size length = 1 + random.below(300); file.size() < length;) {
                file += std::array{"a", "猫", "é", " ", "\n"}[random.below(3 + trial % 3)];
            }
        }
        const auto [train, valid] = hold_out(files);
        REQUIRE(total_bytes(train.target) + total_bytes(valid.target) == total_bytes(files));
        REQUIRE(total_bytes(train.target) >= total_bytes(files) / 2);
        REQUIRE(is_utf8(join_lines(train.target) + join_lines(valid.target)));
    }
}

TEST_CASE("a line is cut where its sentences end", "[defaults]") {
    for (const Lines& sentences :
         std::vector<Lines>{{"Er isst ein Ei.", "Hunde bellen!", "Warum?", "3 Kinder spielen."},
                            {"Dr. Weber kommt am 3. Mai, z. B. mit Prof. J. A. Roth."},
                            {"Er ist 30.", "Es regnet."},
                            {"Sie ruft: \"Halt!\"", "Der Bus hält."},
                            {"\"Halt!\" ruft sie vor dem \"Stop!\" Schild."},
                            {"ein mann geht .", "es regnet ."},
                            {"It costs 3.50 at example.org today."}}) {
        CHECK(split_sentences(join_lines(sentences)) == sentences);
    }
    CHECK(split_sentences("犬が走る。雨だ。") == Lines{"犬が走る。", "雨だ。"});
    CHECK(split_sentences(" ").empty());
}
