// --bits, compact copies, and runs that start from them.
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Arguments text() {
    return {"--text", source_path("data/captions/val.en")};
}

Outcome compact(const Path& model, const std::string& bits, const Path& out) {
    return run("clearhead", {"compact", "--model", model, "--bits", bits, "--out", out});
}

std::string score(const Path& model, const Arguments& more = {}) {
    const ScratchFolder folder;
    write_file(folder / "line", "A man is reading.\n");
    const bool translates = read_file(model / "config.json").find("\"t5\"") != std::string::npos ||
                            model.filename() == "de-en";
    const Arguments what = translates
                               ? Arguments{"--source", folder / "line", "--target", folder / "line"}
                               : Arguments{"--text", folder / "line"};
    const Outcome outcome = run("clearhead", Arguments{"score", "--model", model} + what + more);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    return outcome.output;
}

}  // namespace

TEST_CASE("a compact copy is the model that --bits opens, and needs no other folder", "[bits]") {
    const std::string name = GENERATE("gpt2", "llama", "bert", "t5", "granite", "de-en");
    const std::string bits = GENERATE("8", "4");
    CAPTURE(name, bits);
    const Path model = name == "de-en" ? source_path("data/models/de-en") : Path(tiny(name));
    const ScratchFolder folder;
    REQUIRE(compact(model, bits, folder / name).status == 0);
    CHECK(score(folder / name) == score(model, {"--bits", bits}));
    CHECK(score(folder / name) != score(model));
    check_refusal(compact(model, bits, folder / name), "");
}

TEST_CASE("LoRA trains on a compact copy, resumes exactly, and can be compacted with it",
          "[bits]") {
    const ScratchFolder folder;
    const bool own = GENERATE(false, true);
    if (own) {
        REQUIRE(run("clearhead", Arguments{"train", "--out", folder / "own", "--steps", "2"} +
                                     text() + smallest_model)
                    .status == 0);
    }
    REQUIRE(compact(own ? folder / "own" : Path(tiny("gpt2")), "4", folder / "base").status == 0);
    write_file(folder / "chat", "Who runs?\tA dog.\nWho reads?\tA man.\n");
    const auto train = [&](const char* out, const Arguments& more) {
        return run("clearhead",
                   Arguments{"train", "--chat", folder / "chat", "--out", folder / out, "--init",
                             folder / "base", "--lora", "2", "--steps", "4", "--threads", "2"} +
                       more);
    };
    REQUIRE(train("whole", {}).status == 0);
    REQUIRE(train("cut", {"--minutes", "1e-9"}).status == 0);
    REQUIRE(train("cut", {"--resume"}).status == 0);
    CHECK(read_file(folder / "cut/model.safetensors") ==
          read_file(folder / "whole/model.safetensors"));
    const std::string adapted = score(folder / "whole");
    CHECK(adapted != score(folder / "base"));
    check_refusal(
        run("clearhead", {"export", "--model", folder / "whole", "--out", folder / "peft"}),
        "PEFT");

    REQUIRE(compact(folder / "whole", "4", folder / "copy").status == 0);
    std::filesystem::remove_all(folder / "base");
    CHECK(score(folder / "copy") == adapted);
    CHECK(run("clearhead", {"chat", "--model", folder / "copy", "--tokens", "2"}, "Hi\n").status ==
          0);
}

TEST_CASE("a published classifier keeps its labels in a compact copy", "[bits]") {
    const ScratchFolder folder;
    write_file(folder / "texts", "a\tA dog runs\nb\tA man sits\na\tA dog sits\nb\tA man runs\n");
    REQUIRE(run("clearhead", {"train", "--labelled", folder / "texts", "--init", tiny("bert"),
                              "--steps", "30", "--learning-rate", "0.02", "--out", folder / "run"})
                .status == 0);
    REQUIRE(compact(folder / "run", "8", folder / "copy").status == 0);
    CHECK_THAT(
        run("clearhead", {"classify", "--model", folder / "copy"}, "A dog runs\nA man sits\n")
            .output,
        Catch::Matchers::Matches("a\t.*\nb\t.*\n"));
}

TEST_CASE("a damaged or newer compact copy is refused, and so are other bits", "[bits]") {
    const ScratchFolder folder;
    REQUIRE(compact(tiny("llama"), "8", folder / "copy").status == 0);
    const Arguments generate{"generate", "--model", folder / "copy", "A"};
    check_refusal(run("clearhead", generate + Arguments{"--bits", "3"}), "--bits");
    REQUIRE(compact(folder / "copy", "4", folder / "four").status == 0);
    check_refusal(compact(folder / "four", "8", folder / "eight"), "stored in 4 bits");
    std::string bytes = read_file(folder / "copy/packed.safetensors");
    bytes[bytes.size() - 100] ^= 1;
    write_file(folder / "copy/packed.safetensors", bytes);
    check_refusal(run("clearhead", generate), "checksum");
    std::string config = read_file(folder / "copy/config.json");
    write_file(folder / "copy/config.json",
               config.replace(config.find("\"format_version\": 3"), 19, "\"format_version\": 9"));
    check_refusal(run("clearhead", generate), "newer release");
}
