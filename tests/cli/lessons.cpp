// train --labelled, --chat and --preferences, and the commands that use what they make.
#include <fmt/format.h>

#include "support/encodings.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

struct Lessons {
    Lessons() {
        std::string labelled;
        std::string records;
        for (Size i = 0; i < 60; ++i) {
            labelled += fmt::format("A {} {}.\t{}\n", i % 3 == 0 ? "dog runs" : "man sits", i,
                                    i % 3 == 0 ? "dog" : "person");
            records += fmt::format(
                R"({{"prompt": "A {}", "output": "red", "chosen": "red", "rejected": "blue"}})"
                "\n",
                i);
        }
        write_file(folder / "labelled", labelled);
        write_file(folder / "chat", records);
        write_file(folder / "preferences", records);
        Arguments text{"--text", source_path("data/captions/val.en"), "--steps", "2"};
        REQUIRE(
            run("clearhead", Arguments{"train", "--out", folder / "own"} + text + smallest_model)
                .status == 0);
    }

    Outcome train(const std::string& kind, const std::string& out, const Arguments& more) const {
        return run("clearhead", Arguments{"train", "--" + kind, folder / kind, "--out",
                                          folder / out, "--threads", "2"} +
                                    more);
    }

    Outcome use(const std::string& command, const std::string& model, const std::string& input,
                const Arguments& more = {}) const {
        return run("clearhead", Arguments{command, "--model", folder / model} + more, input);
    }

    /// A tiny published model, "own", or "" for none.
    Arguments from(const std::string& name) const {
        return name.empty()
                   ? Arguments{}
                   : Arguments{"--init", name == "own" ? (folder / name).string() : tiny(name)};
    }

    ScratchFolder folder;
};

}  // namespace

TEST_CASE("each lesson resumes to the same bits, with or without --init", "[lessons]") {
    const Arguments lora{"--lora", "2"};
    const auto [kind, start, way] = GENERATE_COPY(table<std::string, std::string, Arguments>(
        {{"labelled", "", {"--d-model", "8"}},
         {"labelled", "own", {}},
         {"labelled", "own", lora},
         {"labelled", "bert", {}},
         {"labelled", "bert", {"--freeze", "embedding,stack"}},
         {"labelled", "gpt2", lora},
         {"chat", "own", {}},
         {"chat", "gpt2", lora},
         {"chat", "llama", {}},
         {"preferences", "own", {}},
         {"preferences", "own", lora},
         {"preferences", "llama", lora}}));
    CAPTURE(kind, start, way);
    const Lessons lessons;
    const Arguments all =
        lessons.from(start) + way + Arguments{"--steps", "5", "--validate-every", "2"};
    const Outcome whole = lessons.train(kind, "whole", all);
    INFO(whole.errors);
    REQUIRE(whole.status == 0);

    const Arguments one_step{"--minutes", "1e-9"};
    REQUIRE(lessons.train(kind, "cut", all + one_step).status == 0);
    REQUIRE(lessons.train(kind, "cut", all + one_step + Arguments{"--resume"}).status == 0);
    CHECK_THAT(lessons.train(kind, "cut", {"--resume"}).errors,
               ContainsSubstring("resuming after step 2"));
    const auto cut = files_in(lessons.folder / "cut");
    for (const auto& [name, bytes] : files_in(lessons.folder / "whole")) {
        CAPTURE(name);
        CHECK((name == "metrics.csv" || name == "checkpoint.safetensors" ||
               cut.at(name) == bytes));  // those hold times
    }
    CHECK(lessons.use(kind == "labelled" ? "classify" : "chat", "cut", "A dog\n").status == 0);
}

TEST_CASE("a classifier learns its labels, reports on them, and does nothing else", "[lessons]") {
    const Lessons lessons;
    const std::string start = GENERATE("", "bert", "gpt2");
    const Arguments way =
        start.empty() ? Arguments{"--d-model", "16", "--d-ff", "16"} : Arguments{"--lora", "4"};
    const Outcome trained = lessons.train(
        "labelled", "run",
        lessons.from(start) + way + Arguments{"--steps", "60", "--learning-rate", "0.02"});
    CAPTURE(start, trained.errors);
    CHECK_THAT(trained.output, ContainsSubstring("(balanced)      6  100.0        100.0") &&
                                   ContainsSubstring("person    0       4"));
    const std::string labels =
        lessons.use("classify", "run", "A dog runs 77.\n\nA man sits 78.\n").output;
    CHECK_THAT(labels, Catch::Matchers::Matches(
                           "dog\t[01]\\.\\d{4}\n\\w+\t[01]\\.\\d{4}\nperson\t[01]\\.\\d{4}\n"));
    CHECK(lessons.use("embed", "run", "A dog\n").status == 0);
    for (const char* command : {"generate", "fill", "chat"}) {
        check_refusal(lessons.use(command, "run", "A [MASK]\n"), "is a classifier");
    }
    check_refusal(lessons.use("classify", "own", "A dog\n"), "is no classifier");
    check_refusal(lessons.use("export", "run", "", {"--out", lessons.folder / "export"}), "");
}

TEST_CASE("a base model learns to answer and to stop, and its adapter goes on to preferences",
          "[lessons]") {
    const Lessons lessons;
    const std::string start = GENERATE("gpt2", "own");
    const Arguments quick{"--steps", "80", "--learning-rate", "0.03"};
    const Arguments way{"--lora", start == "own" ? "0" : "4"};
    REQUIRE(lessons.train("chat", "run", lessons.from(start) + way + quick).status == 0);
    const Arguments greedy{"--temperature", "0", "--tokens", "9"};
    CHECK(lessons.use("chat", "run", "A 99\n", greedy).output == "red\n");
    CHECK(lessons.use("generate", "run", "A 99", greedy + Arguments{"--chat"}).output == "red\n");

    const Arguments further{"--init", lessons.folder / "run", "--steps", "4"};
    CHECK_THAT(lessons.train("preferences", "polite", further).output,
               ContainsSubstring("100.0% of 6 held-out pairs"));
    REQUIRE(lessons.train("preferences", "cut", further + Arguments{"--minutes", "1e-9"}).status ==
            0);
    std::filesystem::remove_all(lessons.folder / "run");
    REQUIRE(lessons.train("preferences", "cut", {"--resume"}).status == 0);
    CHECK(read_file(lessons.folder / "cut/model.safetensors") ==
          read_file(lessons.folder / "polite/model.safetensors"));
    CHECK(lessons.use("chat", "polite", "A 99\n", greedy).output == "red\n");
    check_refusal(lessons.train("preferences", "cut", {"--resume", "--steps", "40"}),
                  "cannot grow longer");
}

TEST_CASE("LoRA on a fine-tuned published model keeps what that had learned", "[lessons]") {
    const Lessons lessons;
    REQUIRE(lessons
                .train("chat", "full",
                       lessons.from("llama") + Arguments{"--steps", "9", "--learning-rate", "0.03"})
                .status == 0);
    const Arguments hardly{"--init", lessons.folder / "full", "--steps",
                           "1",      "--learning-rate",       "1e-30"};
    REQUIRE(lessons.train("chat", "more", hardly + Arguments{"--lora", "2"}).status == 0);
    const Arguments text{"--text", lessons.folder / "labelled"};
    CHECK(lessons.use("score", "more", "", text).output ==
          lessons.use("score", "full", "", text).output);
    check_refusal(
        lessons.train("chat", "other", {"--init", lessons.folder / "more", "--lora", "3"}),
        "give --lora 2");
}

TEST_CASE("what cannot be taught is refused before anything is written", "[lessons]") {
    const Lessons lessons;
    check_refusal(lessons.train("chat", "run", {}), "name one with --init");
    check_refusal(lessons.train("chat", "run", lessons.from("bert")), "can learn to chat");
    check_refusal(lessons.train("labelled", "run", lessons.from("t5")), "an encoder or a decoder");
    check_refusal(
        lessons.train("chat", "run", lessons.from("llama") + Arguments{"--max-length", "8"}),
        "every record has over 8 tokens");
    write_file(lessons.folder / "chat", read_file(lessons.folder / "chat") + R"({"prompt": "A"})");
    check_refusal(lessons.train("chat", "run", lessons.from("llama")), "line 61");
    CHECK(!std::filesystem::exists(lessons.folder / "run/config.json"));
    check_refusal(lessons.use("chat", "own", "Hi\n"), "not trained to chat");
}

TEST_CASE("through a pipe, chat says when it forgets, and Ctrl-C ends only an answer",
          "[lessons]") {
    const Arguments chat{"chat", "--model", tiny("llama"), "--temperature", "0"};
    const Outcome full =
        run("clearhead", chat + Arguments{"--tokens", "2"}, repeated("A dog runs\n", 8));
    CHECK(full.status == 0);
    CHECK_THAT(full.errors, ContainsSubstring("the context is full"));
    check_refusal(run("clearhead", chat, "\n" + repeated("7", 300)), "line 2: the message makes");

    // With no end token and a long context, only a signal ends an answer.
    const TinyCopy endless("llama");
    endless.patch("config.json", R"({"max_position_embeddings": 16384})");
    const Outcome stopped = run_in_shell(
        fmt::format(R"(cd {}; mkfifo in; : > out; : > err
            await() {{ until [ -s "$1" ] || ! kill -0 $$; do sleep 0.01; done; }}
            ( exec 3> in; echo "A dog" >&3; await out; kill -INT $$; await err; repeat=$(printf '%020000d' 7); echo "$repeat" >&3 ) &
            exec "$@" < in > out 2> err)",
                    endless.folder.path().string()),
        {"chat", "--model", endless.folder.path(), "--top-k", "1", "--tokens", "16000"});
    CHECK(stopped.status == 1);
    CHECK_THAT(read_file(endless.folder / "err"),
               ContainsSubstring("the answer was stopped") &&
                   ContainsSubstring("line 2: the message makes"));
}
