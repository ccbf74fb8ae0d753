// Chapter 32: LoRA. PEFT's answers are those in tests/adapters, or those that
// tests/reference/ask_peft.py has left in $CLEARHEAD_ADAPTERS.
#include <cstdlib>

#include "32-lora/by_hand.hpp"
#include "32-lora/contest.hpp"
#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/peft.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/train/trainer.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Matrix logits_of(const TextModel& model) {
    Ids ids = model.chat ? Ids{model.chat->open, model.chat->close} : Ids{};
    ids.insert(ids.end(), {5, 9, 20, 7, 11});
    const auto* decoder = std::get_if<DecoderOnly>(&model.network);
    return (decoder != nullptr ? decoder->predict(ids) : model.model().logits(ids, ids)).release();
}

Real largest_gap(const Matrix& a, const Matrix& b) {
    return row_max(Matrix(xt::abs(a - b)));
}

void check_logits(const Path& folder) {
    const Matrix expected = read_safetensors(folder / "logits.safetensors").tensors.at("logits");
    const ModelFolder stored = read_model_folder(folder);
    const Adaptation adaptation = stored.adaptation.value_or(Adaptation{});
    TextModel base = stored.whole;
    base.chat = adaptation.chat;
    REQUIRE(largest_gap(logits_of(base), expected) > 0.01);  // or the adapter would not matter

    const auto adapter = adapter_for(base, adaptation.rank);
    assign_weights(adapter->parameters(), stored.learned, folder);
    const Matrix apart = logits_of(base);
    const Matrix merged = logits_of(open_model(folder));
    // SmolLM2's untrained control tokens magnify rounding. After them, PyTorch's own logits move by
    // 5e-4 between single and double precision.
    const double tolerance = adaptation.chat ? 3e-3 : 1e-3;
    check_close(apart, expected, tolerance);
    check_close(merged, expected, tolerance);
    fmt::print("{}: logits within {:.1e} of PEFT's, and merging moves them by {:.1e}\n",
               folder.filename().string(), largest_gap(apart, expected),
               largest_gap(apart, merged));
}

}  // namespace

TEST_CASE("at first the update changes nothing, and only B has a gradient", "[ch32]") {
    const ch32::Pass pass = ch32::pass_with({{1}, {-1}}, {{0, 0}});
    check_close(pass.y, {{4, 1}});
    check_close(pass.db, {{-2, 2}});
    check_close(pass.da, {{0}, {0}});
}

TEST_CASE("after one step, A has a gradient too", "[ch32]") {
    const ch32::Pass pass = ch32::pass_with({{1}, {-1}}, {{0.2F, -0.2F}});
    check_close(pass.y, {{4.4F, 0.6F}});
    check_close(pass.db, {{-1.2F, 1.2F}});
    check_close(pass.da, {{-0.72F}, {-0.24F}});
}

TEST_CASE("if both start at zero, neither ever moves", "[ch32]") {
    const ch32::Pass pass = ch32::pass_with({{0}, {0}}, {{0, 0}});
    check_close(pass.db, {{0, 0}}, 0);
    check_close(pass.da, {{0}, {0}}, 0);
}

TEST_CASE("training an adapter leaves the model's own weights, until it is merged", "[ch32]") {
    const TextModel model{DecoderOnly(
        {.vocabulary = 21, .layers = 2, .layer = {.d_model = 8, .heads = 2, .d_ff = 16}})};
    const Matrix before = logits_of(model);
    const std::uint64_t weights = weights_fingerprint(model.model());
    Matrix learned;
    {
        LowRankAdapter adapter(model.model(), 2);
        CHECK(adapter.parameters().count() == Size{2} * 2 * (4 * (8 + 8) + 2 * (8 + 16)));
        check_close(logits_of(model), before, 0);

        const TrainingState state =
            train(model.model(), {{{{}, {5, 9, 20, end_id}}}},
                  {.steps = 40, .learning_rate = 0.03, .warmup = 1, .dropout = 0},
                  {.quiet = true, .learning = adapter.parameters()});
        CHECK(state.metrics.back().loss < state.metrics.front().loss / 2);
        CHECK(weights_fingerprint(model.model()) == weights);
        learned = logits_of(model);
        adapter.merge();
        check_close(logits_of(model), learned, 1e-4);
    }
    check_close(logits_of(model), learned, 1e-4);
}

TEST_CASE("a stored adapter has PEFT's logits, and exports as PEFT saves it", "[ch32][peft]") {
    const char* real = std::getenv("CLEARHEAD_ADAPTERS");
    Size checked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(
             real != nullptr ? Path(real) : source_path("tests/adapters"))) {
        if (!entry.is_directory()) {
            continue;
        }
        CAPTURE(entry.path());
        check_logits(entry.path());
        const ScratchFolder out;
        export_to_peft(read_model_folder(entry.path()), out.path());
        const TensorFile ours = read_safetensors(out / "adapter_model.safetensors");
        const TensorFile theirs = read_safetensors(entry.path() / "peft.safetensors");
        REQUIRE(ours.tensors.size() == theirs.tensors.size());
        for (const auto& [name, numbers] : theirs.tensors) {
            check_close(ours.tensors.at(name), numbers, 1e-7);
        }
        ++checked;
    }
    CHECK(checked > 0);
}

TEST_CASE("the top of a stack is its last sixth, and at least a layer", "[ch32]") {
    CHECK(ch32::all_but_the_top(3, false) == "embedding,stack.0,stack.1");
    CHECK(ch32::all_but_the_top(12, true).ends_with("stack.8,stack.9"));
}

TEST_CASE("the program needs no download, and compares three ways on any model", "[ch32]") {
    CHECK_THAT(run("ch32").output, ContainsSubstring("4.40  0.60"));
    const ScratchFolder out;
    const Outcome outcome = run("ch32", {"--model", source_path("tests/published/gpt2"), "--steps",
                                         "2", "--text", source_path("data/captions/val.en"),
                                         "--other", source_path("LICENSE"), "--out", out.path()});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("LICENSE") && ContainsSubstring("before"));
    CHECK(read_safetensors(out / "top/model.safetensors").tensors.size() <
          read_safetensors(out / "full/model.safetensors").tensors.size());
}
