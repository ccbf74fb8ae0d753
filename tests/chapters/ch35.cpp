// Chapter 35: pooling, a head, counting words, and searching by cosine.
#include "35-classifying/by_hand.hpp"
#include "35-classifying/search.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/report/confusion.hpp"
#include "clearhead/runs/label_lesson.hpp"
#include "clearhead/text/word_counts.hpp"
#include "support/assistant.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Lines two_texts() {
    return {"A dog runs.", "Two men are reading in the park."};
}

}  // namespace

TEST_CASE("three tokens give one vector, and each gets a third of its gradient", "[ch35]") {
    const ch35::Pass pass = ch35::pass_with({{1, 2}, {3, 0}, {2, 4}});
    check_close(pass.v, {{2, 2}});
    check_close(pass.p, {{0.7311, 0.2689}}, 1e-4);
    CHECK(pass.loss == Approx(1.3133).margin(1e-4));
    check_close(pass.dh, repeat_row({{0.2437, -0.1218}}, 3), 1e-4);
}

TEST_CASE("pooling and its gradient are PyTorch's", "[ch35]") {
    check_against_pytorch("mean_rows", [](const Tensor& x) {
        return mean_rows(x, {{0, 3}, {4, 1}});
    });
}

TEST_CASE("the cosine goes by direction, and not by length", "[ch35]") {
    check_close(ch35::cosines({{3, 4}}, {{4, 3}, {-4, 3}, {30, 0}}), {{0.96, 0, 0.6}});
}

TEST_CASE("calling everything ham is 90% accurate, and 50% balanced", "[ch35]") {
    Confusion confusion(3);  // the third class does not occur
    confusion.add({0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, Ids(10, 0));
    CHECK(confusion.accuracy() == Approx(0.9));
    CHECK(confusion.balanced_accuracy() == Approx(0.5));
}

TEST_CASE("the count of words is naive Bayes", "[ch35]") {
    WordCounts counts(2);
    counts.add("win win cash", 1);
    counts.add("see you at home Win", 0);
    // With 6 words, "win" has 3/9 against 2/11, and "home" has 1/9 against 2/11.
    CHECK(counts.guess("WIN unheard") == 1);
    CHECK(counts.guess("win home") == 1);       // 0.0370 against 0.0331
    CHECK(counts.guess("win home home") == 0);  // 0.0041 against 0.0060
}

TEST_CASE("a text's vector is transformers', as modules.json says to make it", "[ch35]") {
    const TinyCopy bert("bert");
    const TextModel model = open_model(bert.folder.path());
    const auto vectors = [&] {
        return text_vectors(model, read_whole_texts(model, two_texts()).ids,
                            import_embedder(bert.folder.path(), {}));
    };
    check_close(vectors(), recorded("bert.mean"), 1e-4);

    write_file(bert.folder / "modules.json", R"([{"type": "m.Transformer", "path": ""},
        {"type": "m.Pooling", "path": "1_Pooling"}, {"type": "m.Normalize", "path": "2"}])");
    CHECK_THROWS_WITH(vectors(), ContainsSubstring("fetch the model again"));
    write_file(bert.folder / "1_Pooling/config.json", R"({"pooling_mode_cls_token": true})");
    check_close(vectors(), recorded("bert.first"), 1e-4);
    write_file(bert.folder / "1_Pooling/config.json", R"({"pooling_mode": "max"})");
    CHECK_THROWS_WITH(vectors(), ContainsSubstring("the pooling 'max'"));
}

TEST_CASE("a text's logits do not depend on its neighbours, and a decoder's see its end",
          "[ch35]") {
    const TextModel model = with_head(open_model(tiny(GENERATE("bert", "gpt2"))), {"a", "b", "c"});
    const std::vector<Ids> texts = read_whole_texts(model, {"A dog runs", "A dog sits", ""}).ids;
    const Matrix together = label_logits(model, texts);
    for (Size i = 0; i < texts.size(); ++i) {
        check_close(label_logits(model, {texts[i]}), pick_rows(together, {i}));
    }
    CHECK(together(0, 0) != together(1, 0));
}

TEST_CASE("a text that is too long loses its ending, and keeps its frame", "[ch35]") {
    const TextModel model = open_model(tiny("bert"));
    const WholeTexts read = read_whole_texts(model, {"a", two_texts()[1]}, 4);
    const Ids whole = model.reader().framed(model.reader().read(two_texts()[1]));
    CHECK(read.ids[1] == Ids{whole[0], whole[1], whole[2], whole.back()});
    CHECK(read.cut == std::vector<Size>{1});
}

TEST_CASE("a tenth of each label is held out, and a repeated text never lies on both sides",
          "[ch35]") {
    Corpus labelled;
    for (Size i = 0; i < 240; ++i) {
        labelled.source.push_back(fmt::format("{} {}", i < 120 ? "text" : "TEXT ", i % 120));
        labelled.target.emplace_back(i % 120 < 100 ? "common" : "rare");
    }
    const Corpus held = hold_out_labelled(labelled).valid;
    CHECK(std::ranges::count(held.target, "common") == 20);
    CHECK(std::ranges::count(held.target, "rare") == 4);
    for (Size i = 0; i < 12; ++i) {
        CHECK(held.lines.at(i) + 120 == held.lines.at(i + 12));
    }
}

TEST_CASE("only prose is searched", "[ch35]") {
    const std::string line(70, 'x');
    CHECK(ch35::paragraphs_of({"# " + line + line, line, line, "", "```cpp", line + line, "```",
                               "short"}) == Lines{line + " " + line});
}

TEST_CASE("the program of chapter 35 prints the worked example", "[ch35]") {
    CHECK_THAT(run("ch35", {"--by-hand"}).output, ContainsSubstring("0.2437  -0.1218"));
}
