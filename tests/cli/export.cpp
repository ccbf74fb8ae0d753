// What `clearhead export` refuses and protects. tests/library/pytorch.cpp checks what it writes.
#include <filesystem>
#include <string>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/pytorch.hpp"
#include "clearhead/models/choices.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

ModelConfig small_config() {
    return {.vocabulary = 9,
            .encoder_layers = 1,
            .decoder_layers = 1,
            .layer = {.d_model = 8, .heads = 2, .d_ff = 4}};
}

Outcome run_export(const Path& model, const Path& out) {
    return run("clearhead", {"export", "--model", model, "--out", out});
}

}  // namespace

TEST_CASE("export writes the shipped model unless given another", "[cli]") {
    const ScratchFolder folder;
    REQUIRE(run("clearhead", {"export", "--out", folder / "de en.safetensors"}).status == 0);
    write_safetensors(folder / "expected",
                      pytorch_weights(load_model(source_path("data/models/de-en"))));
    CHECK((read_file(folder / "de en.safetensors") == read_file(folder / "expected")));
}

TEST_CASE("export names the setting that PyTorch cannot express", "[cli]") {
    ModelConfig config = small_config();
    std::string cause;
    SECTION("keys of another width") {
        config.layer.d_k = 3;
        cause = "d_k = 3";
    }
    SECTION("values of another width") {
        config.layer.d_v = 8;
        cause = "d_v = 8";
    }
    SECTION("heads that do not divide d_model") {
        config.layer = {.d_model = 8, .heads = 3, .d_k = 2, .d_v = 2, .d_ff = 4};
        cause = "d_k = 2";
    }
    SECTION("no norms") {
        config.layer.norm = Norm::none;
        cause = "norm = none";
    }
    SECTION("sines before cosines") {
        config.sinusoids = SinusoidLayout::halves;
        cause = "sinusoids = halves";
    }
    SECTION("another position scheme") {
        const std::string scheme = GENERATE("none", "learned", "relative", "rope", "alibi");
        config.positions = position_choices.parse(scheme, "positions");
        cause = "positions = " + scheme;
    }
    const ScratchFolder folder;
    save_model(Transformer(config), folder / "model");
    const Outcome outcome = run_export(folder / "model", folder / "out.safetensors");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring(cause));
    CHECK(!std::filesystem::exists(folder / "out.safetensors"));
}

TEST_CASE("export never replaces a model's own files", "[cli]") {
    const ScratchFolder folder;
    save_model(Transformer(small_config()), folder / "model");
    save_model(Transformer(small_config()), folder / "other");
    std::filesystem::create_symlink(folder / "model/model.safetensors", folder / "link");
    write_file(folder / "model/checkpoint.safetensors", "hours of work");

    const Path out = folder / GENERATE("model/model.safetensors", "model/checkpoint.safetensors",
                                       "model/config.json", "other/model.safetensors", "link");
    CAPTURE(out);
    const std::string before = read_file(out);
    const Outcome outcome = run_export(folder / "model", out);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring("a model's own file"));
    CHECK((read_file(out) == before));
}

TEST_CASE("an export can lie beside its model, and be written again", "[cli]") {
    const ScratchFolder folder;
    save_model(Transformer(small_config()), folder.path());
    REQUIRE(run_export(folder.path(), folder / "pytorch.safetensors").status == 0);
    CHECK(run_export(folder.path(), folder / "pytorch.safetensors").status == 0);
    CHECK_THAT(read_file(folder / "pytorch.safetensors"), ContainsSubstring("in_proj_weight"));
}
