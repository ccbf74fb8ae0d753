// With default settings, a run loses no earlier work, and saves the best model that it saw.
#include <algorithm>
#include <string>

#include "clearhead/formats/text_files.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;
namespace fs = std::filesystem;

namespace {

const Path captions = source_path("data/captions/val.en");
const Path gpt2 = source_path("tests/published/gpt2");
const Arguments text{"--text", captions};
const Arguments brief{"--steps", "4", "--warmup", "1", "--batch-tokens", "64"};
const Arguments one_step{"--minutes", "1e-9"};

Outcome train(const Path& out, const Arguments& more) {
    return run("clearhead", Arguments{"train", "--out", out} + more);
}

Outcome score(const Path& model, const Path& file = captions) {
    return run("clearhead", {"score", "--model", model, "--text", file});
}

double number_after(const std::string& text, const std::string& words) {
    INFO(text);
    REQUIRE(text.find(words) != text.npos);
    return std::stod(text.substr(text.find(words) + words.size()));
}

/// The validation losses of a run, from the lines that it printed.
std::vector<double> validations(const Outcome& outcome) {
    std::vector<double> losses;
    for (const std::string& line : split_lines(outcome.errors, "errors")) {
        if (line.find(": validation loss ") != line.npos) {
            losses.push_back(number_after(line, "validation loss "));
        }
    }
    return losses;
}

}  // namespace

TEST_CASE("an adapter on our own model outlives whatever happens to that model", "[safe]") {
    const ScratchFolder folder;
    const Path base = folder / "base";
    const Arguments adapt = text + brief + Arguments{"--init", base, "--lora", "2"};
    REQUIRE(train(base, text + brief + smallest_model + one_step).status == 0);
    REQUIRE(train(folder / "whole", adapt).status == 0);
    REQUIRE(train(folder / "cut", adapt + one_step).status == 0);
    const Outcome before = score(folder / "whole");
    REQUIRE(before.status == 0);

    REQUIRE(train(base, text + Arguments{"--resume"}).status == 0);
    CHECK(score(folder / "whole").output == before.output);
    REQUIRE(train(folder / "cut", adapt + Arguments{"--resume"}).status == 0);
    CHECK(score(folder / "cut").output == before.output);
    REQUIRE(train(base, text + brief + smallest_model + Arguments{"--overwrite", "--seed", "2"})
                .status == 0);
    CHECK(score(folder / "whole").output == before.output);
    fs::remove_all(base);
    CHECK(score(folder / "whole").output == before.output);
}

TEST_CASE("an adapter finds a published base again, and names no home folder", "[safe]") {
    const ScratchFolder folder;
    const std::string environment = fmt::format(
        R"(unset HF_HOME HF_HUB_CACHE XDG_CACHE_HOME; export HOME='{}'; cd '{}'; exec "$@")",
        (folder / "someone").string(), folder.path().string());
    const auto [base, name, from, to] =
        GENERATE(table<std::string, std::string, std::string, std::string>(
            {{"work/base", "../base", "work", "renamed"},
             {"someone/models/base", "~/models/base", "work", "renamed"},
             {"someone/.cache/huggingface/hub/models--maker--model/snapshots/1", "maker/model",
              "someone/.cache/huggingface/hub/models--maker--model/snapshots/1",
              "someone/.cache/huggingface/hub/models--maker--model/snapshots/2"}}));
    fs::create_directories(folder / base);
    fs::copy(gpt2, folder / base);
    const auto command = [&](const Arguments& more) { return run_in_shell(environment, more); };
    REQUIRE(
        command(Arguments{"train", "--init", folder / base, "--lora", "2", "--out", "work/run"} +
                text + brief)
            .status == 0);
    REQUIRE(command({"export", "--model", "work/run", "--out", "peft"}).status == 0);
    CHECK_THAT(read_file(folder / "work/run/config.json"), ContainsSubstring('"' + name + '"'));
    CHECK_THAT(read_file(folder / "peft/adapter_config.json"),
               ContainsSubstring('"' + (base == "work/base" ? base : name) + '"'));

    const Outcome before = command(Arguments{"score", "--model", "work/run"} + text);
    REQUIRE(before.status == 0);
    fs::rename(folder / from, folder / to);
    const std::string adapter = from == "work" ? "renamed/run" : "work/run";
    CHECK(command(Arguments{"score", "--model", adapter} + text).output == before.output);
}

TEST_CASE("a base with another tokeniser is refused, and so is one beside PEFT's adapter",
          "[safe]") {
    const ScratchFolder folder;
    fs::copy(gpt2, folder / "base");
    REQUIRE(
        train(folder / "run", text + brief + Arguments{"--init", folder / "base", "--lora", "2"})
            .status == 0);
    REQUIRE(
        run("clearhead", {"export", "--model", folder / "run", "--out", folder / "peft"}).status ==
        0);

    std::string tokenizer = read_file(folder / "base/tokenizer.json");
    const Size last_merge = tokenizer.rfind(",[\"");
    write_file(folder / "base/tokenizer.json",
               tokenizer.erase(last_merge, tokenizer.rfind("\"]") + 2 - last_merge));
    REQUIRE(score(folder / "base").status == 0);
    check_refusal(score(folder / "run"), "another tokeniser");

    check_refusal(score(folder / "peft"), "PEFT");
    fs::copy(folder / "peft", folder / "base");
    check_refusal(score(folder / "base"), "PEFT");
}

TEST_CASE("a model stays until the run that overwrites it has finished", "[safe]") {
    const ScratchFolder folder;
    const Arguments first = text + brief + smallest_model;
    const Arguments second = first + Arguments{"--seed", "2"};
    REQUIRE(train(folder / "run", first).status == 0);
    const auto before = files_in(folder / "run");
    CHECK_THAT(train(folder / "run", second + one_step + Arguments{"--overwrite"}).errors,
               ContainsSubstring("stays as it is"));
    auto meanwhile = files_in(folder / "run");
    CHECK(meanwhile.erase("unfinished-run") == 1);
    CHECK((meanwhile == before));

    CHECK_THAT(train(folder / "run", second + Arguments{"--resume"}).errors,
               ContainsSubstring("resuming after step 1"));
    REQUIRE(train(folder / "unbroken", second).status == 0);
    CHECK((files_in(folder / "run").at("model.safetensors") ==
           read_file(folder / "unbroken/model.safetensors")));
    CHECK(files_in(folder / "run").size() == before.size());
}

TEST_CASE("only our own earlier page or export is replaced", "[safe]") {
    const ScratchFolder folder;
    fs::copy(source_path("tests/published/llama"), folder.path());
    write_file(folder / "index.html", "<title>Attention maps</title><p>My own page");
    fs::copy(gpt2 / "model.safetensors", folder / "mine.safetensors");
    const auto before = files_in(folder.path());
    check_refusal(run("clearhead", {"attention", "--out", folder / "index.html", "Hallo"}),
                  "did not write");
    check_refusal(run("clearhead", {"export", "--out", folder / "mine.safetensors"}),
                  "did not write");
    check_refusal(
        run("clearhead", {"export", "--out", folder / "model-00001-of-00002.safetensors"}),
        "model's own file");
    CHECK((files_in(folder.path()) == before));
    for (int time = 0; time < 2; ++time) {
        CHECK(run("clearhead", {"attention", "--out", folder / "page", "Hallo"}).status == 0);
        CHECK(run("clearhead", {"export", "--out", folder / "export"}).status == 0);
    }
}

TEST_CASE("the saved model is the best that validation saw, wherever the run was stopped",
          "[safe]") {
    const ScratchFolder folder;
    write_file(folder / "train", read_file(captions).substr(0, 300));
    write_file(folder / "valid", read_file(captions).substr(3000, 600));
    const Arguments overfit =
        smallest_model +
        Arguments{"--text", folder / "train",  "--valid-text", folder / "valid", "--steps",
                  "150",    "--learning-rate", "0.05",         "--dropout",      "0"};
    const std::vector<double> losses = validations(train(folder / "whole", overfit));
    const double lowest = std::ranges::min(losses);
    REQUIRE(losses.back() > lowest + 0.3);
    // Validation has one token more, which closes the text.
    CHECK(number_after(score(folder / "whole", folder / "valid").output, "loss ") ==
          Approx(lowest).margin(0.05));

    REQUIRE(train(folder / "cut", overfit + one_step).status == 0);
    REQUIRE(train(folder / "cut", overfit + Arguments{"--resume", "--minutes", "0.001"}).status ==
            0);
    REQUIRE(train(folder / "cut", overfit + Arguments{"--resume"}).status == 0);
    REQUIRE(train(folder / "cut", overfit + Arguments{"--resume"}).status == 0);
    CHECK((read_file(folder / "cut/model.safetensors") ==
           read_file(folder / "whole/model.safetensors")));

    REQUIRE(train(folder / "last", overfit + Arguments{"--keep", "last"}).status == 0);
    CHECK(number_after(score(folder / "last", folder / "valid").output, "loss ") ==
          Approx(losses.back()).margin(0.1));
}

TEST_CASE("a model that only gets worse is saved as it was", "[safe]") {
    const ScratchFolder folder;
    write_file(folder / "train", std::string(500, 'z'));
    const Outcome outcome =
        train(folder / "run", {"--init", gpt2, "--text", folder / "train", "--valid-text", captions,
                               "--learning-rate", "0.3"});
    CHECK_THAT(outcome.errors, ContainsSubstring("keeps its earlier weights"));
    CHECK(score(folder / "run").output == score(gpt2).output);
}

TEST_CASE("a short text is read four times, and a long one says how much is read", "[safe]") {
    const ScratchFolder folder;
    write_file(folder / "short", read_file(captions).substr(0, 3000));
    const Arguments adapt{"--init", gpt2, "--lora", "2", "--text"};
    const Outcome few = train(folder / "a", adapt + Arguments{folder / "short"});
    CHECK_THAT(few.errors, ContainsSubstring("epoch 4") && !ContainsSubstring("epoch 6") &&
                               !ContainsSubstring("read only"));
    CHECK_THAT(
        train(folder / "b", adapt + Arguments{source_path("data/captions/train.en")} + one_step)
            .errors,
        ContainsSubstring("its 120 steps read only"));

    write_file(folder / "sweep.toml", "text = 'short'\n[[run]]\nname = 'a'\n");
    run("clearhead", Arguments{"sweep", folder / "sweep.toml", "--out", folder / "sweep"} +
                         smallest_model + one_step);
    CHECK_THAT(read_file(folder / "sweep/a/recipe.toml"), ContainsSubstring("\nsteps = 100\n"));
}

TEST_CASE("a closed or full standard error does not end a run", "[safe]") {
    const ScratchFolder folder;
    const std::string log = GENERATE("2>&-", "2>/dev/full", "2</dev/null");
    if (log != "2>/dev/full" || has_full_device()) {
        const Arguments command = text + brief + smallest_model;
        CHECK(
            run_in_shell(R"(exec "$@" )" + log, Arguments{"train", "--out", folder / "a"} + command)
                .status == 0);
        REQUIRE(train(folder / "b", command).status == 0);
        CHECK((read_file(folder / "a/model.safetensors") ==
               read_file(folder / "b/model.safetensors")));
    }
}
