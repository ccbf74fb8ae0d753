// Input that would give a wrong answer either gives the right one, or a word of why it cannot.
#include "clearhead/decode/doubts.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/run_folder.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"
#include "support/encodings.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

struct Lesson {
    explicit Lesson(const std::string& pairs) { write_file(folder / "pairs", pairs); }

    Outcome train(const Arguments& more, const std::string& out = "model") const {
        return run("clearhead",
                   Arguments{"train", "--train-pairs", folder / "pairs", "--out", folder / out,
                             "--layers", "1", "--d-model", "32", "--d-ff", "32", "--threads", "1"} +
                       more);
    }
    Outcome translate(const std::string& input, const Arguments& more = {}) const {
        return run("clearhead", Arguments{"translate", "--model", folder / "model"} + more, input);
    }

    ScratchFolder folder;
};

Outcome translate(const std::string& input) {
    return run("clearhead", {"translate"}, input);
}

}  // namespace

TEST_CASE("with no settings, a small text is learnt, and its longest translation is whole",
          "[silent]") {
    const std::string greeting =
        "Good morning to you, and I hope that all of you have had a really "
        "good night and a fine breakfast.\n";
    const Lesson lesson("Moin.\t" + greeting + "Danke.\tThanks.\n");
    CHECK_THAT(lesson.train({}).errors,
               ContainsSubstring("the corpus is small") && !ContainsSubstring("warning"));
    const Outcome whole = lesson.translate("Danke.\nMoin.\n");
    CHECK(whole.output == "Thanks.\n" + greeting);
    CHECK(whole.errors.empty());

    const Outcome cut = lesson.translate("Danke.\nMoin.\n", {"--max-tokens", "3"});
    CHECK(cut.output == "Thanks.\nGood morning to\n");
    CHECK_THAT(cut.errors, ContainsSubstring("line 2: the translation was cut off") &&
                               !ContainsSubstring("line 1"));
    CHECK_THAT(lesson.train({"--resume"}).errors, ContainsSubstring("resuming after step 200"));
}

TEST_CASE("a recipe is fitted only to a small corpus, and only where it was left open",
          "[silent]") {
    const TrainingConfig tiny{.epochs = 12, .batch_tokens = 2000, .warmup = 400};
    const auto corpus = [](Size pairs) { return Examples(pairs, {Ids(10), Ids(10)}); };
    const auto settings = [](const TrainingConfig& c) {
        return std::array{c.epochs, c.batch_tokens, c.warmup};
    };
    using Three = std::array<Size, 3>;
    // 1,600 steps are wanted: 12 × 100,000 / 750, or 160 × 5,000 / 500. 200 epochs give only 400.
    CHECK(settings(fitted(tiny, corpus(29000))) == Three{12, 2000, 400});
    CHECK(settings(fitted(tiny, corpus(10000))) == Three{12, 750, 400});
    CHECK(settings(fitted(tiny, corpus(500))) == Three{160, 500, 400});
    CHECK(settings(fitted(tiny, corpus(100))) == Three{200, 500, 100});
    CHECK(settings(fitted(tiny, corpus(100), {"batch_tokens", "warmup"})) == Three{200, 2000, 400});
    CHECK(settings(fitted(tiny, corpus(100), {"epochs"})) == Three{12, 2000, 400});
}

TEST_CASE("a trained model reads a short text no more often than it was meant to", "[silent]") {
    // An eighth of the text is 448 tokens, and a batch of whole windows then has two of them.
    const Examples windows(14, {Ids(256), Ids(256)});
    CHECK(fitted_to_trained({.steps = 1000, .batch_tokens = 1024}, windows, 4, {}).steps == 4 * 7);
}

TEST_CASE("a run that ends inside its warm-up, or far worse than it began, says so", "[silent]") {
    const Lesson lesson("Danke.\tThanks.\nJa.\tYes.\n");
    CHECK_THAT(lesson.train({"--epochs", "3"}).errors,
               ContainsSubstring("warning: the run ends after 3 steps, inside its warm-up of 400"));
    check_refusal(lesson.train({"--steps", "9", "--learning-rate", "10", "--warmup", "0"}, "wild"),
                  "training diverged: the loss went from");

    write_file(lesson.folder / "sweep.toml",
               "train_pairs = 'pairs'\nlayers = 1\nsteps = 9\n[[run]]\nname = "
               "'wild'\nlearning_rate = 10\nwarmup = 0\n");
    for (int sitting = 0; sitting < 2; ++sitting) {
        const Outcome outcome = run(
            "clearhead", {"sweep", lesson.folder / "sweep.toml", "--out", lesson.folder / "sweep"});
        CHECK(outcome.status == 1);
        CHECK(read_lines(lesson.folder / "sweep/results.csv").at(1).ends_with(",diverged"));
    }
}

TEST_CASE("a cut never splits a character", "[silent]") {
    const Translator bytes{Transformer({.vocabulary = first_merge_id,
                                        .encoder_layers = 1,
                                        .decoder_layers = 1,
                                        .layer = {.d_model = 8, .d_ff = 8}}),
                           std::make_shared<Bpe>(std::vector<Merge>{})};
    const std::string text = "да 🐕";
    for (Size lost = 1; lost <= 4; ++lost) {
        const Translation cut = bytes.spell(byte_tokens(text.substr(0, text.size() - lost)));
        CHECK(cut.text == "да");
        CHECK(cut.cut);
    }
    CHECK_FALSE(bytes.spell(with_end(byte_tokens(text))).cut);
}

TEST_CASE("invisible characters change neither a translation nor a run", "[silent]") {
    const Outcome soft =
        translate("Zwei Kin\u00ADder spie\u200Blen\u200E im Was\u200Cser.\uFEFF\n\u00AD\n");
    CHECK(soft.output == translate("Zwei Kinder spielen im Wasser.\n\n").output);
    CHECK(soft.errors.empty());
    for (const std::string needed : {"👩\u200D🔬", "❤\uFE0F", "1\uFE0F\u20E3", "می\u200Cخواهم",
                                     "क्\u200Dष", "葛\U000E0100", "🏴\U000E0067\U000E007F"}) {
        CHECK(visible(needed) == needed);
    }

    const Lesson plain("Danke.\tThanks.\n");
    const Lesson hyphenated("Dan\u00ADke.\tTha\u2060nks.\n");
    for (const Lesson* lesson : {&plain, &hyphenated}) {
        REQUIRE(lesson->train({"--steps", "2"}).status == 0);
    }
    CHECK((read_file(plain.folder / "model/model.safetensors") ==
           read_file(hyphenated.folder / "model/model.safetensors")));
}

TEST_CASE("a stored run that kept invisible characters still sees them", "[silent]") {
    const Path old = source_path("tests/version-1");
    const ScratchFolder folder;
    std::filesystem::copy(old / "run", folder / "run");
    write_file(folder / "soft", "\u00AD" + read_file(old / "train.de"));
    check_refusal(run("clearhead", {"train", "--resume", "--out", folder / "run", "--train-source",
                                    folder / "soft", "--train-target", old / "train.en"}),
                  "training data was");
}

TEST_CASE("each doubt about the input earns one note", "[silent]") {
    const Outcome outcome =
        translate(repeated("Ein Mann kocht. Zwei Kinder spielen.\nEin Hund 🐕 läuft.\n", 2));
    const Lines notes = split_lines(outcome.errors, "the notes");
    REQUIRE(notes.size() == 1);
    CHECK_THAT(notes[0], ContainsSubstring("line 2 has a character that training never saw (🐕)"));
    for (const char* one :
         {"Dr. Müller kocht am 3. Mai z. B. Suppe.", "Er ruft „Halt!“ und läuft.", "猫が寝る。"}) {
        CHECK(split_sentences(one).size() <= 1);
    }
    for (const char* two : {"Er trägt einen Hut. Sie lacht.", "Wer da? „Ich.“",
                            "er kocht . sie lacht .", "猫が寝る。犬が走る。"}) {
        CHECK(split_sentences(two).size() == 2);
    }
}

TEST_CASE("text without spaces trains, and is scored by its characters", "[silent]") {
    const std::string thai = repeated("สุนัขวิ่งบนสนามหญ้า", 7);
    const Outcome trained = Lesson(thai + "\tA dog runs.\n").train({"--steps", "1"});
    CHECK(trained.status == 0);
    CHECK_THAT(trained.errors, !ContainsSubstring("skipped"));

    const ScratchFolder folder;
    const auto bleu = [&](const std::string& text, const std::string& tokenize) {
        write_file(folder / "reference", text);
        return run("clearhead", {"bleu", folder / "reference", "--tokenize", tokenize}, text);
    };
    CHECK_THAT(bleu("一只狗在草地上奔跑。", "13a").errors, ContainsSubstring("--tokenize char"));
    CHECK_THAT(bleu("一只狗在草地上奔跑。", "char").output,
               ContainsSubstring("100.00") && ContainsSubstring("tok:char"));
    CHECK_THAT(bleu("a dog runs .", "13a").errors, ContainsSubstring("--tokenize none"));
    CHECK(bleu("A dog runs fast.", "13a").errors.empty());
}

TEST_CASE("another run's file in a model folder is refused", "[silent]") {
    const Lesson ours("Danke.\tThanks.\n");
    const Lesson theirs("Bitte.\tPlease.\n");
    REQUIRE(ours.train({"--steps", "1", "--vocabulary", "265"}).status == 0);
    REQUIRE(theirs.train({"--steps", "1", "--vocabulary", "265", "--positions", "rope"}).status ==
            0);
    const std::string file = GENERATE("tokenizer.json", "config.json", "model.safetensors");
    write_file(ours.folder / "model" / file, read_file(theirs.folder / "model" / file));
    check_refusal(ours.translate("Danke.\n"), file);
}

TEST_CASE("a program can talk to translate and tokenize through pipes", "[silent]") {
    const ScratchFolder folder;
    const std::string command = GENERATE("translate", "tokenize");
    // The second line is sent only when the first has been answered.
    const Outcome talk = run_in_shell(fmt::format(R"(cd '{}'; mkfifo ask hear
        (sleep 60; kill $$) >/dev/null 2>&1 & patience=$!
        "$@" <ask >hear & exec 3>ask 4<hear
        for line in 'Ein Hund.' 'Ein Mann.'; do echo "$line" >&3; read -r answer <&4; echo "$answer"; done
        kill $patience)",
                                                  folder.path().string()),
                                      {command});
    CHECK(talk.output == run("clearhead", {command}, "Ein Hund.\nEin Mann.\n").output);
}

TEST_CASE("an archive is told that it is not text, and no more", "[silent]") {
    using namespace std::string_literals;
    for (const std::string& bytes : {"PK\3\4\x14\0\0\0"s,
                                     "\xFD"
                                     "7zXZ\0\0"s}) {
        const Outcome outcome = translate(bytes);
        check_refusal(outcome,
                      bytes[0] == 'P' ? "a zip archive" : "a zero byte, so this is not text");
        CHECK_THAT(outcome.errors, !ContainsSubstring("iconv"));
    }
}

TEST_CASE("between its first save and its last, a run only adds to its metrics", "[silent]") {
    const ScratchFolder folder;
    RunWriter writer(folder.path(), false);
    Metrics metrics;
    const auto save_step = [&](bool last) {
        metrics.push_back({.step = metrics.size() + 1, .tokens = 1, .seconds = 1});
        writer.save(metrics, last, [](const Path&) {});
        return read_file(folder / "metrics.csv");
    };
    save_step(false);
    write_file(folder / "metrics.csv", "untouched\n");
    CHECK(save_step(false).starts_with("untouched\n2,"));
    const std::string whole = save_step(true);
    CHECK(whole == metrics_csv(metrics));
}
