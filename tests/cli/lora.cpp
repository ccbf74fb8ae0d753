// Runs whose folders hold only what was learned: --lora, and --init with a published model.
#include <string>

#include "clearhead/formats/safetensors.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Arguments text() {
    return {"--text", source_path("data/captions/val.en")};
}

Arguments pairs() {
    return {"--train-source", source_path("data/captions/val.en"), "--train-target",
            source_path("data/captions/val.en")};
}

Outcome train(const Path& out, const Arguments& more) {
    const Arguments brief{"--steps",        "4",  "--warmup",  "1",
                          "--batch-tokens", "64", "--threads", "2"};
    return run("clearhead", Arguments{"train", "--out", out} + brief + more);
}

Outcome generate(const Path& model) {
    return run("clearhead", {"generate", "--model", model, "--tokens", "3", "A dog"});
}

std::string score(const Path& model) {
    return run("clearhead", Arguments{"score", "--model", model} + text()).output;
}

void replace_in(const Path& file, const std::string& old, const std::string& now) {
    std::string contents = read_file(file);
    write_file(file, contents.replace(contents.find(old), old.size(), now));
}

}  // namespace

TEST_CASE("a run on a published model resumes to the same bits, with or without --init", "[lora]") {
    const std::string name = GENERATE("gpt2", "llama", "flan-t5");
    const Arguments way =
        GENERATE(Arguments{"--lora", "2"}, Arguments{"--lora", "2", "--freeze", "feed_forward"},
                 Arguments{"--freeze", "self_attention"}, Arguments{});
    CAPTURE(name, way);
    const ScratchFolder folder;
    const Arguments data = name == "flan-t5" ? pairs() : text();
    const Arguments start = Arguments{"--init", tiny(name), "--dropout", "0.1"} + way + data;
    REQUIRE(train(folder / "whole", start).status == 0);

    const Arguments one_step{"--minutes", "1e-9"};
    REQUIRE(train(folder / "cut", start + one_step).status == 0);
    REQUIRE(train(folder / "cut", start + one_step + Arguments{"--resume"}).status == 0);
    CHECK_THAT(train(folder / "cut", data + Arguments{"--resume"}).errors,
               ContainsSubstring("resuming after step 2"));
    CHECK(read_file(folder / "cut/model.safetensors") ==
          read_file(folder / "whole/model.safetensors"));
    CHECK(generate(folder / "cut").status == 0);
}

TEST_CASE("the folder holds only the adapter, even in place of a whole model", "[lora]") {
    const ScratchFolder folder;
    REQUIRE(train(folder.path(), {"--layers", "1"}).status == 0);
    const Arguments again{"--init", tiny("llama"), "--lora", "2", "--overwrite"};
    REQUIRE(train(folder.path(), again + text()).status == 0);
    CHECK_FALSE(files_in(folder.path()).contains("tokenizer.json"));
    for (const auto& entry : read_safetensors(folder / "model.safetensors").tensors) {
        CHECK_THAT(entry.first, ContainsSubstring(".lora_"));
    }
    CHECK(score(folder.path()) != score(tiny("llama")));
    CHECK(run("clearhead", {"generate", "--model", folder.path(), "--chat", "Hi"}).status == 0);
    CHECK(run("clearhead", {"tokenize", "--model", folder.path()}, "A dog").output ==
          run("clearhead", {"tokenize", "--model", tiny("llama")}, "A dog").output);
}

TEST_CASE("another base is refused, and one that has moved can be named again", "[lora]") {
    const ScratchFolder folder;
    const Path base = folder / "base";
    const Path out = folder / "run";
    std::filesystem::copy(tiny("gpt2"), base);
    REQUIRE(train(out, Arguments{"--init", base, "--lora", "2"} + text()).status == 0);
    const std::string before = score(out);

    std::filesystem::rename(base, folder / "moved");
    check_refusal(generate(out), "if it has moved");
    replace_in(out / "config.json", "/base\"", "/moved\"");
    CHECK(score(out) == before);

    const auto files = files_in(out);
    std::string weights = read_file(folder / "moved/model.safetensors");
    weights[weights.size() - 4] ^= 1;  // the last bit of one weight
    write_file(folder / "moved/model.safetensors", weights);
    check_refusal(generate(out), "checksum");
    check_refusal(run("clearhead", {"export", "--model", out, "--out", folder / "peft"}),
                  "checksum");
    check_refusal(train(out, Arguments{"--resume"} + text()), "checksum");
    CHECK(files_in(out) == files);
}

TEST_CASE("an adapter on our own translator translates, and compacts to a whole model", "[lora]") {
    const ScratchFolder folder;
    const Arguments shipped{"--init", source_path("data/models/de-en"), "--lora", "4"};
    REQUIRE(train(folder / "run",
                  shipped + Arguments{"--train-source", source_path("data/captions/val.de"),
                                      "--train-target", source_path("data/captions/val.en")})
                .status == 0);
    REQUIRE(run("clearhead", {"compact", "--model", folder / "run", "--out", folder / "whole"})
                .status == 0);
    const auto translate = [](const Path& model) {
        return run("clearhead", {"translate", "--model", model}, "Ein Hund läuft.\n").output;
    };
    CHECK_THAT(translate(folder / "run"), ContainsSubstring("dog"));
    CHECK(translate(folder / "whole") == translate(folder / "run"));
    CHECK(run("clearhead", {"export", "--model", folder / "run", "--out", folder / "t.safetensors"})
              .status == 0);
}

TEST_CASE("a run that starts from an adapter may overwrite the model that it was copied from",
          "[lora]") {
    const ScratchFolder folder;
    const Path base = folder / "base";
    const Path adapter = folder / "adapter";
    REQUIRE(train(base, text() + Arguments{"--layers", "1"}).status == 0);
    REQUIRE(train(adapter, text() + Arguments{"--init", base, "--lora", "2"}).status == 0);
    CHECK(train(base, text() + Arguments{"--init", adapter, "--overwrite"}).status == 0);
    CHECK(generate(adapter).status == 0);
    check_refusal(run("clearhead", {"export", "--model", adapter, "--out", folder / "peft"}),
                  "published model");
}

TEST_CASE("what cannot be adapted or exported is refused by name", "[lora]") {
    const ScratchFolder folder;
    const Arguments lora{"--lora", "2"};
    const auto from = [](const std::string& name) { return Arguments{"--init", tiny(name)}; };
    check_refusal(train(folder / "a", lora + text()), "--init");
    check_refusal(train(folder / "a", from("gpt2") + lora), "--text");
    check_refusal(train(folder / "a", from("gpt2") + Arguments{"--lora", "-1"} + text()), "lora");
    check_refusal(train(folder / "a", from("t5") + lora + text()), "pairs");
    check_refusal(train(folder / "a", from("gpt2") + lora + pairs()), "--text");
    check_refusal(train(folder / "a", from("bert") + lora + pairs()), "published encoder");
    CHECK_FALSE(std::filesystem::exists(folder / "a"));

    REQUIRE(train(folder / "a", from("gpt2") + lora + text()).status == 0);
    check_refusal(train(folder / "b", Arguments{"--init", folder / "a", "--lora", "0"} + text()),
                  "give --lora 2");
    check_refusal(train(folder / "a", Arguments{"--resume", "--lora", "3"} + text()), "lora was 2");
    check_refusal(run("clearhead", {"export", "--model", folder / "a", "--out", folder / "a"}),
                  "folder");
    REQUIRE(train(folder / "c", from("gpt2") + text()).status == 0);
    check_refusal(run("clearhead", {"export", "--model", folder / "c", "--out", folder / "d"}),
                  "--lora");
}
