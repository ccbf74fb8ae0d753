// Fuzzes the readers of text. An input's first byte chooses one, and the rest is its text.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "clearhead/formats/dialogues.hpp"
#include "clearhead/formats/labelled.hpp"
#include "clearhead/formats/pairs.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/mteval.hpp"
#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/words.hpp"
#include "fuzz.hpp"

using namespace clearhead;
using namespace clearhead::fuzz;

namespace {

std::optional<Lines> lines_of(const std::string& bytes) {
    Lines lines;
    return accepts([&] { lines = split_lines(bytes, "input"); }) ? std::optional(lines)
                                                                 : std::nullopt;
}

std::string packed(std::string text) {
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY);  // gzip, in little memory
    std::string bytes(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = bytes.size();
    deflate(&stream, Z_FINISH);
    bytes.resize(stream.total_out);
    deflateEnd(&stream);
    return bytes;
}

void read_as_lines(const std::string& bytes) {
    const std::optional<Lines> lines = lines_of(bytes);
    for (const std::string& line : lines.value_or(Lines())) {
        promise(is_utf8(line) && line.find('\n') == std::string::npos, "a line is a line of UTF-8");
    }
    // Mutated gzip seldom has the right checksum, so the text within is reached by packing it here.
    promise(bytes.starts_with("\x1F\x8B") || lines_of(packed(bytes)) == lines,
            "gzip changes nothing");
}

void read_as_pairs(const std::string& bytes) {
    const Lines lines = lines_of(bytes).value_or(Lines());
    for (const PairsLayout& layout :
         {PairsLayout{}, PairsLayout{.header = true, .quotes = Quotes::cells},
          PairsLayout{.columns = {3, 1}, .quotes = Quotes::text}}) {
        accepts([&] {
            const Pairs pairs = split_pairs(lines, "input", layout);
            const Size count = pairs.corpus.source.size();
            promise(count == pairs.corpus.target.size() && count > 0, "each source has a target");
            promise(is_utf8(pairs.summary) && pairs.summary.find('\n') == std::string::npos,
                    "the summary is a line of UTF-8");
        });
    }
}

void read_as_records(const std::string& bytes) {
    const std::string text = join_lines(lines_of(bytes).value_or(Lines()));
    for (const PairsLayout& layout :
         {PairsLayout{}, PairsLayout{.columns = {3, 1}, .header = true}}) {
        for (const Answers answers : {Answers::one, Answers::chosen_and_rejected}) {
            accepts([&] {
                for (const Dialogue& dialogue : split_dialogues(text, "input", answers, layout)) {
                    promise(dialogue.messages.size() >= 2 &&
                                dialogue.messages.back().role == "assistant",
                            "a dialogue ends with an answer to something");
                }
            });
        }
        accepts([&] {
            const Corpus corpus = split_labelled(text, "input", layout).corpus;
            promise(corpus.source.size() == corpus.target.size() && !corpus.source.empty(),
                    "each text has a label");
        });
    }
}

void read_as_tokens(const std::string& bytes) {
    const Lines lines = lines_of(bytes).value_or(Lines());
    const Bpe bpe = Bpe::learn(lines, first_merge_id + 8);
    const WordVocabulary words = WordVocabulary::learn(lines, 1000000);
    for (const std::string& line : lines) {
        const std::string plain = normalise(line);
        promise(bpe.decode(bpe.encode(line)) == plain, "subwords decode to the normalised text");
        promise(words.decode(words.encode(line)) == plain, "words decode to the normalised text");
        promise(is_utf8(visible(line)), "visible text is UTF-8");
        promise(split_characters(join_lines(split_sentences(line))) ==
                    split_characters(normalise(visible(line))),
                "the sentences are the line");
        promise(std::ranges::all_of(split_13a(lowercase(line)), is_utf8), "BLEU's words are UTF-8");
    }
    promise(is_utf8(bpe.decode(byte_tokens(bytes))), "any ids decode to UTF-8");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    using namespace std::string_literals;
    plant(
        {"0\uFEFFeins\r\nzwei", "0\xFF\xFE\xE4\0\n\0\x3D\xD8\x08\xDC"s,
         "0" + packed("eins\nzwei\n") + packed("drei"), "1en\tde\n\"a, \"\"b\"\"\"\t\"c\nd\"\t\n",
         "1a,\"b, c\"\nd,e\n", "1sep=;\na;b\n",
         "1{\"a\": \"x\", \"b\": {\"c\": \"y\"}, \"d\": [1]}\n", "1[{\"a\": \"x\", \"b\": \"y\"}]",
         "11\tGo.\t2\tGeh.\n", "1Go.\tGeh.\tCC-BY 2.0\n",
         R"(3{"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]})",
         R"(3[{"instruction": "a", "input": "b", "output": 1, "chosen": "c", "rejected": "d"}])",
         "3prompt,chosen,rejected\na,b,c\n", "3label\ttext\nx\ta b\ny\tc d\nx\te f\n",
         "2La\u0308uft\u00A0</s> ▁ 1,5-x &amp; ΟΔΟΣ İ 猫 \u1100\u1161\u11A8 q\u0307\u0323\n"});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::array readers{read_as_lines, read_as_pairs, read_as_tokens, read_as_records};
    if (size > 0) {
        readers[data[0] % readers.size()](std::string(data + 1, data + size));  // '0' is 12 × 4
    }
    return 0;
}
