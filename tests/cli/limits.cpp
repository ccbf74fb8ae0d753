// Past a limit comes a refusal that names it, and no attempt to find the memory first.
#include <cstdint>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/size_check.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/viewer.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/unicode.hpp"
#include "support/encodings.hpp"
#include "support/refusal.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

// AddressSanitizer needs terabytes of address space, and macOS cannot limit it.
#if defined(__SANITIZE_ADDRESS__) || defined(__APPLE__)
constexpr bool can_cap = false;
#else
constexpr bool can_cap = true;
#endif

/// A limit on processor time turns a hang into a failure. Each thread reserves address space, so
/// every machine is made to start as many as one with two cores.
std::string cap(Size megabytes) {
    const std::string two_cores = "export OPENBLAS_NUM_THREADS=2 OMP_NUM_THREADS=2";
    return can_cap ? fmt::format("{}; ulimit -t 60; ulimit -v {}; ", two_cores, megabytes * 1024)
                   : "";
}

/// Had the command allocated what it was asked for, the error would be "out of memory".
Outcome run_capped(const Arguments& arguments, const std::string& input = "") {
    return run_in_shell(cap(500) + R"(exec "$@")", arguments, input);
}

std::string safetensors(const std::string& header, Size data_bytes) {
    const std::uint64_t size = header.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header +
           std::string(data_bytes, '\0');
}

/// A small model, one of whose files is about to be replaced.
struct Damaged {
    Damaged() { std::filesystem::copy(source_path("tests/version-1/run"), folder.path()); }

    Outcome with(const std::string& file, const std::string& bytes) const {
        write_file(folder / file, bytes);
        return run_capped({"translate", "--model", folder.path()}, "Hallo\n");
    }

    ScratchFolder folder;
};

Translator untrained(const ModelConfig& config) {
    return {Transformer(config), std::make_shared<Bpe>(std::vector<Merge>{})};
}

}  // namespace

TEST_CASE("a line may be as long as the limit, and no longer", "[limits]") {
    const std::string longest(line_limit, 'x');
    CHECK(split_lines("a\n" + longest + "\nb", "text").size() == 3);
    for (const std::string& bytes : {"a\n" + longest + "x", as_gzip("a\n" + longest + "x"),
                                     as_utf16("\u0A0A\u010A\n" + longest),  // 0x0A, but not LF
                                     as_utf16("\u0A00\u0100\u0A0A\n" + longest, true)}) {
        CHECK_THROWS_WITH(split_lines(bytes, "text"),
                          ContainsSubstring("text, line 2: over the limit of 1000000 bytes"));
    }
}

TEST_CASE("a line with no end is refused by every command that reads text", "[limits]") {
    const ScratchFolder folder;
    const Arguments train{"train", "--out", folder / "out"};
    for (const Arguments& command :
         {train + Arguments{"--train-source", "/dev/zero", "--train-target", "/dev/zero"},
          train + Arguments{"--train-pairs", "/dev/zero"},
          train + Arguments{"--config", "/dev/zero"},
          Arguments{"sweep", "/dev/zero", "--out", folder / "out"}, Arguments{"bleu", "/dev/zero"},
          Arguments{"score", "--source", "/dev/zero", "--target", "/dev/zero"}}) {
        check_refusal(run_capped(command), "/dev/zero, line 1: over the limit");
    }
    for (const char* command : {"translate", "tokenize"}) {
        check_refusal(run_in_shell(cap(500) + R"(exec "$@" </dev/zero)", {command}),
                      "standard input, line 1: over the limit");
    }
}

TEST_CASE("a huge file, or a small one that unpacks to one, is refused", "[limits]") {
    const ScratchFolder folder;
    write_file(folder / "huge", "a\n");
    std::filesystem::resize_file(folder / "huge", text_limit + 1);  // a hole takes no disk
    check_refusal(run_capped({"bleu", folder / "huge"}), "huge is over the limit of 1000 MB");

    const auto bomb = [](char byte) { return repeated(as_gzip(std::string(1000000, byte)), 900); };
    check_refusal(run_capped({"tokenize"}, bomb('x')), "line 1: over the limit");
    check_refusal(run_capped({"tokenize"}, bomb('\n')), "over the limit of 20000000 lines");
}

TEST_CASE("a giant word and a pile of accents are taken in parts, and survive", "[limits]") {
    const Bpe bpe = Bpe::learn({"abab"}, 300);
    const std::string word = repeated("ab", 100000);
    CHECK((bpe.decode(bpe.encode(word)) == word));
    // The dot below belongs before the dot above. Sorting these at once would take 10¹⁰ swaps.
    const std::string pile = "q" + repeated("\u0307\u0323", 200000);
    CHECK(normalise(pile).size() == pile.size());
    CHECK(normalise(pile).starts_with("q\u0323\u0323"));
}

TEST_CASE("a sentence that is too long stops a translation before any line of it", "[limits]") {
    check_refusal(run_capped({"translate"}, "Hallo.\n" + repeated("Hund ", 100000) + "\nHallo.\n"),
                  "line 2 has 100001 tokens, and this model takes at most 256");
}

TEST_CASE("a beam is limited by itself, and together with the sentence", "[limits]") {
    check_refusal(run_capped({"translate", "--beam", "1001"}), "--beam");
    // 1,002 source tokens allow 2,014 in the output, each with 2 × 512 numbers in the cache.
    // With 260 logits that is 2,062,596 for a hypothesis, and 10⁹ holds 484 of those.
    const Translator translator =
        untrained({.vocabulary = first_merge_id,
                   .encoder_layers = 1,
                   .decoder_layers = 1,
                   .layer = {.d_model = 4, .heads = 1, .d_k = 512, .d_v = 512, .d_ff = 4},
                   .max_length = 4096});
    CHECK_THROWS_WITH(
        translator.translate({"a", std::string(1000, 'x')}, {.width = 485}),
        ContainsSubstring("line 2 has 1002 tokens") && ContainsSubstring("a beam of at most 484"));
}

TEST_CASE("an attention page is limited", "[limits]") {
    const Translator translator = untrained({.vocabulary = first_merge_id,
                                             .encoder_layers = 1,
                                             .decoder_layers = 1,
                                             .layer = {.d_model = 4, .heads = 4, .d_ff = 4},
                                             .max_length = 4096});
    // 4 heads × (4,000² + 1 × 4,001)
    CHECK_THROWS_WITH(view_attention(translator, std::string(3998, 'x'), {end_id}),
                      ContainsSubstring("64016004 attention weights"));
}

TEST_CASE("a setting past its limit, or misspelt, is named", "[limits]") {
    const ScratchFolder folder;
    const auto train = [&](const Arguments& more) {
        return run_capped(Arguments{"train", "--out", folder / "out"} + more);
    };
    check_refusal(train({"--d-model", "65536"}), "the limit is 1000 million");
    check_refusal(train({"--max-length", "16385"}), "max_length must be from 2 to 16384");
    check_refusal(train({"--layers", "100000"}), "encoder_layers must be from 1 to 256");
    check_refusal(train({"--learning-rate", "-0.1"}), "learning_rate must be a number above 0");
    check_refusal(train({"--dropuot", "0.1"}), "--dropuot");
    CHECK_FALSE(std::filesystem::exists(folder / "out"));
}

TEST_CASE("a config that claims a huge model is refused", "[limits]") {
    const Damaged model;
    const std::string config = read_file(model.folder / "config.json");
    const auto with_width = [&](const std::string& d_model) {
        return model.with("config.json",
                          replaced(replaced(config, "\"d_model\": 6", "\"d_model\": " + d_model),
                                   "\"vocabulary\": 300", "\"vocabulary\": 1000000"));
    };
    check_refusal(with_width("60000"), "the limit is 1000 million");
    check_refusal(with_width("900"), "holds 3392 numbers, but config.json describes");
    check_refusal(model.with("config.json", "{\"a\":" + std::string(1000000, '[')),
                  "too many keys or levels");
}

TEST_CASE("a weights file that claims huge matrices is refused", "[limits]") {
    const Damaged model;
    const auto entry = [](Size name, const char* shape) {
        return fmt::format(R"("{}":{{"dtype":"F32","shape":[{}],"data_offsets":[0,1000000]}})",
                           name, shape);
    };
    check_refusal(
        model.with("model.safetensors", safetensors("{" + entry(0, "50000,50000") + "}", 1000000)),
        "cannot hold a 50000x50000 matrix");
    std::string header = "{";
    for (Size name = 0; name < 1000; ++name) {  // a gigabyte of matrices, from one megabyte
        header += entry(name, "500,500") + (name < 999 ? "," : "}");
    }
    check_refusal(model.with("model.safetensors", safetensors(header, 1000000)), "overlap");
    check_refusal(model.with("model.safetensors", std::string(100, '\xFF')), "does not begin as");
}

TEST_CASE("under any memory cap, a command works or says why not", "[limits]") {
    if (!can_cap) {
        return;
    }
    const ScratchFolder folder;
    write_file(folder / "lines", "Der Mann liest.\nDer Mann liest.\n");
    const auto score = [&](Size megabytes) {
        return run_in_shell(cap(megabytes) + R"(exec "$@")",
                            {"score", "--model", source_path("tests/version-1/run"), "--threads",
                             "2", "--source", folder / "lines", "--target", folder / "lines"});
    };
    for (Size megabytes = 150; megabytes <= 600; megabytes += 25) {
        const Outcome outcome = score(megabytes);
        CAPTURE(megabytes, outcome.errors);
        const auto says = [&](const char* words) {
            return outcome.errors.find(words) != std::string::npos;
        };
        // A recent OpenBLAS gives up by itself, in its own words, before our program has begun.
        CHECK((outcome.status == 0 || says("memory") || says("Memory allocation")));
    }
    CHECK(score(2000).status == 0);
    check_refusal(
        run_capped({"train", "--out", folder / "out", "--d-model", "4096", "--threads", "1"}),
        "out of memory");
}
