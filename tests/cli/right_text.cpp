// What the command gives a model is what its user meant, or else it is refused.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string>

#include "support/encodings.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Outcome greedy(const Path& model, const Arguments& more, const std::string& input = "") {
    return run("clearhead", Arguments{"generate", "--model", model, "--temperature", "0"} + more,
               input);
}

/// Trains the smallest model for two steps on this file.
Outcome train_on(const Path& file, const char* flag, const Arguments& more = {}) {
    return run("clearhead",
               Arguments{"train", flag, file, "--out", file.string() + "-run", "--steps", "2"} +
                   smallest_model + more);
}

std::string weights_from(const Path& file, const char* flag, const Arguments& more = {}) {
    const Outcome outcome = train_on(file, flag, more);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    return read_file(file.string() + "-run/model.safetensors");
}

}  // namespace

TEST_CASE("with no prompt, or with -, the prompt is standard input", "[right-text]") {
    const std::string given = greedy(tiny("gpt2"), {"--tokens", "9", "A dog is"}).output;
    REQUIRE(given != greedy(tiny("gpt2"), {"--tokens", "9", ""}).output);
    CHECK(greedy(tiny("gpt2"), {"--tokens", "9"}, "A dog is\n").output == given);
    CHECK(greedy(tiny("gpt2"), {"--tokens", "9", "-"}, "A dog is").output == given);
    CHECK(run("clearhead", {"fill", "--model", tiny("bert")}, "A [MASK].\n").output ==
          run("clearhead", {"fill", "--model", tiny("bert"), "A [MASK]."}).output);
}

TEST_CASE("a long prompt loses only what does not fit, and a long message is refused",
          "[right-text]") {
    CHECK_THAT(greedy(tiny("gpt2"), {"--tokens", "1", std::string(70, '~')}).errors,
               ContainsSubstring("holds 64 tokens, so the oldest 6 are dropped"));
    CHECK_THAT(greedy(tiny("gpt2"), {"--tokens", "50", std::string(64, '~')}).errors,
               ContainsSubstring("the oldest 8 are dropped"));
    CHECK_THAT(greedy(tiny("gpt2"), {"--tokens", "3", std::string(64, '~')}).errors,
               ContainsSubstring("the oldest 2 are dropped"));
    check_refusal(greedy(tiny("llama"), {"--chat", std::string(96, '~')}), "at most 96");
}

TEST_CASE("a line's sentences are translated one at a time", "[right-text]") {
    const std::string apart =
        run("clearhead", {"translate"}, "Ein Mann fährt Fahrrad.\nEs regnet.\n").output;
    const std::string line = "Ein Mann fährt Fahrrad. Es regnet.\n";
    const std::string joined = std::string(apart).replace(apart.find('\n'), 1, " ");
    CHECK(run("clearhead", {"translate"}, line).output == joined);
    CHECK(run("clearhead", {"translate", "--whole-lines"}, line).output != joined);

    const ScratchFolder folder;
    write_file(folder / "pairs", "Ja. Gut so.\tYes. Fine.\nNein. Nie.\tNo. Never.\n");
    REQUIRE(train_on(folder / "pairs", "--train-pairs").status == 0);
    CHECK_THAT(read_file(folder / "pairs-run/config.json"),
               ContainsSubstring("\"paragraphs\": true"));
}

TEST_CASE("a model with several tasks must be told which", "[right-text]") {
    const TinyCopy t5("t5");
    t5.patch(
        "config.json",
        R"({"task_specific_params": {"translation_en_to_de": {"prefix": "translate to german: "}}})");
    const auto translate = [&](const std::string& line, const Arguments& more = {}) {
        return run("clearhead",
                   Arguments{"translate", "--model", t5.folder.path(), "--max-tokens", "5"} + more,
                   line);
    };
    check_refusal(translate("translate to german: A dog.\nNote: a dog.\n"), "line 2 does not say");
    check_refusal(translate("A dog.\n", {"--pair", "de-en"}), "only en-de");
    const Outcome asked = translate("A dog. A man.\n", {"--pair", "en-de"});
    CHECK(asked.status == 0);
    CHECK(asked.output == translate("translate to german: A dog. A man.\n").output);
}

TEST_CASE("characters that a tokeniser lacks are refused by name, or skipped if they are few",
          "[right-text]") {
    const ScratchFolder folder;
    check_refusal(run("clearhead", {"translate", "--model", tiny("t5")}, "A dog.\nŁodz\n"),
                  "line 2 has characters that this model's tokeniser lacks: Ł");
    write_file(folder / "text", "A dog.\nሰላም\n");
    check_refusal(run("clearhead", {"score", "--model", tiny("bert"), "--text", folder / "text"}),
                  "line 2 has characters that this model's tokeniser lacks: ሰ ላ ም");
    check_refusal(run("clearhead", {"fill", "--model", tiny("bert"), "ሰ [MASK]"}), "lacks: ሰ");

    const auto train = [&](const std::string& pairs) {
        write_file(folder / "pairs", "source\ttarget\n" + pairs);
        return run("clearhead", {"train", "--init", tiny("t5"), "--train-pairs", folder / "pairs",
                                 "--steps", "1", "--out", folder / "run"});
    };
    check_refusal(train("A dog.\tA dog.\nA man.\tA Ł.\nA girl.\tA Ł.\n"),
                  "2 of the 3 pairs cannot be learned; line 3");
    CHECK_THAT(train(repeated("A dog.\tA dog.\n", 9) + "A man.\tA Ł.\n").errors,
               ContainsSubstring("skipped 1 of 10 training pairs with a character"));
}

TEST_CASE("fill marks a word's ending", "[right-text]") {
    const Outcome all =
        run("clearhead", {"fill", "--model", tiny("bert"), "--top-k", "999", "[MASK]"});
    CHECK_THAT("\n" + all.output, ContainsSubstring("\n##a\t") && ContainsSubstring("\na\t") &&
                                      ContainsSubstring("\n[CLS]\t"));
}

TEST_CASE("a model learns that the marker ends a story, and a last space opens the next word",
          "[right-text]") {
    const ScratchFolder folder;
    write_file(folder / "stories", repeated("One fine day.<|endoftext|>\n", 200));
    REQUIRE(run("clearhead", Arguments{"train", "--text", folder / "stories", "--out",
                                       folder / "run", "--learning-rate", "0.03", "--steps", "150",
                                       "--batch-tokens", "64", "--max-length", "16"} +
                                 smallest_model)
                .status == 0);
    CHECK(greedy(folder / "run", {"One fine"}).output == " day.\n");
    CHECK(greedy(folder / "run", {"One fine "}).output == "day.\n");
    CHECK(greedy(folder / "run", {"--beam", "2", "One fine "}).output == "day.\n");
}

TEST_CASE("pairs in any kind of table train the same model", "[right-text]") {
    const ScratchFolder folder;
    write_file(folder / "tabs",
               "Ja, für dich.\tYes; \"you\".\nZwei Hunde\tTwo dogs\nEr geht.\tHe goes.\n");
    const std::string expected = weights_from(folder / "tabs", "--train-pairs");
    const auto [contents, encoding] = GENERATE(table<std::string, std::string>(
        {{"\"Ja, für dich.\",\"Yes; \"\"you\"\".\"\r\n\"Zwei\nHunde\",Two dogs\r\nEr geht.,He "
          "goes.\r\n",
          ""},
         {"de;en\nJa, f\xFCr dich.;\"Yes; \"\"you\"\".\"\nZwei Hunde;Two dogs\nEr geht.;He goes.\n",
          "WINDOWS-1252"},
         {R"({"id": 1, "target": "Yes; \"you\".", "source": "Ja, f\u00fcr dich."}
{"source": "Zwei Hunde", "target": "Two dogs", "id": 2, "tags": ["a"]}
{"id": 3, "target": "He goes.", "source": "Er geht."})",
          ""},
         {R"([{"translation": {"de": "Ja, für dich.", "en": "Yes; \"you\"."}},
{"translation": {"de": "Zwei Hunde", "en": "Two dogs"}}, {"translation": {"de": "Er geht.", "en": "He goes."}}])",
          ""}}));
    CAPTURE(contents);
    write_file(folder / "other", contents);
    CHECK((weights_from(folder / "other", "--train-pairs",
                        encoding.empty() ? Arguments{} : Arguments{"--encoding", encoding}) ==
           expected));
}

TEST_CASE("documents in a folder, in records or between markers train the same model",
          "[right-text]") {
    const ScratchFolder folder;
    const std::string first = repeated("A dog runs. ", 20);
    const std::string second = repeated("A man reads. ", 20);
    write_file(folder / "marked", first + "<|endoftext|>\n" + second);
    write_file(
        folder / "records",
        fmt::format("{{\"id\": 1, \"text\": \"{}\"}}\n{{\"text\": \"{}\"}}\n", first, second));
    write_file(folder / "table.csv", fmt::format("id,text\n1,{}\n2,{}\n", first, second));
    write_file(folder / "folder/a.txt", first);
    write_file(folder / "folder/b/empty.txt", "");
    write_file(folder / "folder/b/more.txt", second);
    write_file(folder / "folder/.DS_Store", std::string(9, '\0'));
    const std::string expected = weights_from(folder / "marked", "--text");
    for (const char* name : {"records", "table.csv", "folder"}) {
        CHECK((weights_from(folder / name, "--text") == expected));
    }
}

TEST_CASE("a file that holds something else than it should is refused with the cure",
          "[right-text]") {
    const ScratchFolder folder;
    const auto [flag, contents, cause] = GENERATE(table<const char*, std::string, std::string>(
        {{"--train-pairs", "1\t2.5\n2\t3.5\n", "--columns"},
         {"--train-pairs", "Ja, gut;Yes, fine\nNein, nie;No never\n", ""},
         {"--train-pairs", "a,b\nc,d\nJa, gut,Yes\n", "line 3: it has 3 cells"},
         {"--train-pairs", "Ja, gut;Yes\nNein, nie;No\n", "--separator"},
         {"--train-pairs", "{\"de\": \"Ja\", \"en\": \"Yes\"}\n{\"de\": \"Nein\"\n",
          "line 2: not valid JSON"},
         {"--train-pairs", "PK\x03\x04 xl/workbook.xml", "save it as CSV"},
         {"--text", "PK\x03\x04 word/document.xml", "save it as plain text"},
         {"--text", "{\\rtf1\\ansi A dog.}", "RTF"},
         {"--text", "<!DOCTYPE html><p>A dog.", "--as-is"},
         {"--text", "{\"story\": \"A dog.\"}\n", "no field or column called text, but story"},
         {"--text", "F\xFCr", "--encoding"}}));
    CAPTURE(contents);
    write_file(folder / "file", contents);
    if (cause.empty()) {  // only its semicolons give rows of one width
        CHECK_THAT(train_on(folder / "file", flag).errors,
                   ContainsSubstring("'Ja, gut' → 'Yes, fine'"));
    } else {
        check_refusal(train_on(folder / "file", flag), cause);
    }
}

TEST_CASE("escape codes reach a pipe, but not a terminal or an error", "[right-text]") {
    const ScratchFolder folder;
    write_file(folder / "text", repeated("a\x1B[2J", 400));
    REQUIRE(run("clearhead",
                Arguments{"train", "--text", folder / "text", "--out", folder / "run",
                          "--learning-rate", "0.03", "--batch-tokens", "64", "--max-length", "16"} +
                    smallest_model)
                .status == 0);
    const Arguments generate{
        "generate", "--model", folder / "run", "--temperature", "0", "--tokens", "8", "a"};
    CHECK_THAT(run("clearhead", generate).output, ContainsSubstring("\x1B"));

    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE((grantpt(screen) == 0 && unlockpt(screen) == 0));
    const int held_open = open(ptsname(screen), O_RDWR | O_NOCTTY);
    REQUIRE(run_in_shell(fmt::format(R"(exec "$@" >{})", ptsname(screen)), generate).status == 0);
    std::array<char, 4096> shown{};
    CHECK(read(screen, shown.data(), shown.size() - 1) > 0);
    close(held_open);
    close(screen);
    CHECK_THAT(shown.data(), ContainsSubstring("\uFFFD") && !ContainsSubstring("\x1B"));

    const TinyCopy copy("gpt2");
    copy.patch("config.json", R"({"model_type": "\u001b[2J"})");
    check_refusal(greedy(copy.folder.path(), {"A"}), "model_type = \uFFFD[2J");
}
