// Chapter 15: word vocabularies, byte-pair encoding, tokeniser files and batches.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "clearhead/formats/text_files.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/tensor/packing.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/words.hpp"
#include "support/support.hpp"

using namespace clearhead;

namespace {

const Lines songs{"sing sing sing sings ring ring king"};

Bpe six_merges() {
    return Bpe::learn(songs, first_merge_id + 6);
}

Lines pieces_of(const Tokenizer& tokenizer, const std::string& text) {
    return tokenizer.pieces(tokenizer.encode(text));
}

/// Few letters, so that ties and overlapping pairs are common, and everything awkward.
Lines random_lines(Size count, Random& random) {
    const Lines fragments{"a",  "a",  "a",  "b",    "b",     "ab", "e",      " ",      " ",
                          "\t", "\r", "ü",  "猫",   "🐈",     "7",  "\u0308", "\u00A0", "\u200B",
                          ".",  "▁",  "@@", "</s>", "<pad>", "\\", "\"",     "\x01"};
    Lines lines(count);
    for (std::string& line : lines) {
        for (Size left = random.below(25); left > 0; --left) {
            line += fragments[random.below(fragments.size())];
        }
    }
    return lines;
}

/// BPE as the page states it: keep every word, and count every pair afresh before each merge.
class NaiveBpe {
  public:
    explicit NaiveBpe(const Lines& lines) {
        for (const std::string& chunk : split_chunks(join_lines(lines))) {
            words_.push_back(byte_tokens(chunk));
        }
    }

    Merge commonest() const {
        std::map<TokenPair, Size> counts;
        for (const Ids& word : words_) {
            for (Size i = 1; i < word.size(); ++i) {
                ++counts[{word[i - 1], word[i]}];
            }
        }
        Merge best;
        for (const auto& [pair, count] : counts) {  // in order of id, so the lowest wins a tie
            best = count > best.count ? Merge{pair, count} : best;
        }
        return best;
    }

    void merge(TokenPair pair, TokenId merged) {
        for (Ids& word : words_) {
            for (auto token = word.begin(); token + 1 < word.end(); ++token) {
                if (TokenPair(token[0], token[1]) == pair) {
                    *token = merged;
                    word.erase(token + 1);
                }
            }
        }
    }

    Ids tokens() const {
        Ids all;
        for (const Ids& word : words_) {
            all.insert(all.end(), word.begin(), word.end());
        }
        return all;
    }

  private:
    std::vector<Ids> words_;
};

Examples with_target_lengths(const std::vector<Size>& lengths) {
    Examples examples;
    for (const Size length : lengths) {
        examples.push_back({{end_id}, Ids(length, end_id)});
    }
    return examples;
}

}  // namespace

TEST_CASE("Text is normalised, then cut into letters, digits and signs", "[ch15]") {
    CHECK(split_chunks("Hi, you") == Lines{" Hi", ",", " you"});
    CHECK(split_chunks(" 42nd T-Shirt?! ") == Lines{" 42", "nd", " T", "-", "Shirt", "?!"});
    CHECK(normalise("  su\u0308ß\t\u00A0ist\r es ") == "süß ist es");
    CHECK_THROWS_WITH(normalise("gr\xFCn"), ContainsSubstring("UTF-8"));
}

TEST_CASE("A word vocabulary numbers the commonest first, and loses the rest", "[ch15]") {
    // sing 3, ring 2, and then king and sings 1 each, in byte order.
    const auto all = WordVocabulary::learn(songs, 100);
    CHECK(all.words() == Lines{" sing", " ring", " king", " sings"});
    CHECK(all.encode("ring singing kings") == Ids{5, unknown_id, unknown_id});
    CHECK(all.decode({5, unknown_id, unknown_id}) == "ring <unk> <unk>");
    CHECK(WordVocabulary::learn(songs, 6).encode("sing ring king") == Ids{4, 5, unknown_id});
}

TEST_CASE("Six merges by hand", "[ch15]") {
    // A byte's id is its value plus 4: ▁ 36, g 107, i 109, n 114, r 118, s 119.
    // All 7 words have (i, n) and (n, g); i is lower than n, and (in, g) follows. Then the 4 that
    // start with s have (▁, s) and (s, ing); ▁ is lower. The 2 with r go the same way.
    const std::vector<Merge> expected{{{109, 114}, 7}, {{260, 107}, 7}, {{36, 119}, 4},
                                      {{262, 261}, 4}, {{36, 118}, 2},  {{264, 261}, 2}};
    const Bpe bpe = six_merges();
    REQUIRE(bpe.merges().size() == expected.size());
    for (Size i = 0; i < expected.size(); ++i) {
        CHECK(bpe.merges()[i].pair == expected[i].pair);
        CHECK(bpe.merges()[i].count == expected[i].count);
    }
    CHECK(bpe.encode(songs[0]).size() == 36 - 7 - 7 - 4 - 4 - 2 - 2);
    CHECK(pieces_of(bpe, "ring singing kings") ==
          Lines{"▁ring", "▁sing", "ing", "▁", "k", "ing", "s"});
    CHECK(bpe.encode("ring singing kings") == Ids{265, 263, 261, 36, 111, 261, 119});
}

TEST_CASE("Learning stops when every word is one token", "[ch15]") {
    CHECK(Bpe::learn(songs, 1000).size() == first_merge_id + 9);  // also ▁k, ▁sings and ▁king
    CHECK(Bpe::learn({}, 1000).size() == first_merge_id);
}

TEST_CASE("Overlapping pairs merge from the left", "[ch15]") {
    Ids tokens{7, 7, 7, 8, 7, 7};
    merge_pair(tokens, {7, 7}, 9);
    CHECK(tokens == Ids{9, 7, 8, 9});
}

TEST_CASE("Encoding follows the order of the merges, not the longest match", "[ch15]") {
    const Ids abc = byte_tokens("abc");
    const Bpe bpe({{{abc[1], abc[2]}}, {{abc[0], abc[1]}}});
    CHECK(pieces_of(bpe, "abc") == Lines{"▁", "a", "bc"});
}

TEST_CASE("Learning and encoding agree with a BPE that recounts everything", "[ch15]") {
    Random random(GENERATE(1, 2, 3, 4));
    const Lines training = random_lines(25, random);
    const Lines unseen = random_lines(25, random);
    const Bpe bpe = Bpe::learn(training, 10000);
    NaiveBpe naive(training);
    NaiveBpe replay(unseen);
    TokenId id = first_merge_id;
    for (const Merge& merge : bpe.merges()) {
        const Merge expected = naive.commonest();
        REQUIRE(merge.pair == expected.pair);
        REQUIRE(merge.count == expected.count);
        naive.merge(merge.pair, id);
        replay.merge(merge.pair, id++);
    }
    CHECK(naive.commonest().count == 0);
    CHECK(bpe.encode(join_lines(training)) == naive.tokens());
    CHECK(bpe.encode(join_lines(unseen)) == replay.tokens());
}

TEST_CASE("Characters that training never saw are spelt in bytes", "[ch15]") {
    const Bpe bpe = six_merges();
    CHECK(pieces_of(bpe, "ü猫") == Lines{"▁", "<0xC3>", "<0xBC>", "<0xE7>", "<0x8C>", "<0xAB>"});
    CHECK(bpe.decode(bpe.encode("sing süß 猫")) == "sing süß 猫");
}

TEST_CASE("Text that looks like a marker is ordinary text", "[ch15]") {
    const std::string text =
        GENERATE("@@", "sin@@ g", "</s>", "a <s> b", "<pad>", "<unk>", "▁", "a▁b ▁c", "<0x41>");
    for (const Bpe& bpe : {six_merges(), Bpe::learn({text}, 1000)}) {
        CHECK(std::ranges::min(bpe.encode(text)) >= special_tokens);
        CHECK(bpe.decode(bpe.encode(text)) == text);
    }
    const auto words = WordVocabulary::learn({text}, 100);
    CHECK(std::ranges::min(words.encode(text)) >= special_tokens);
    CHECK(words.decode(words.encode(text)) == text);
}

TEST_CASE("Tabs and no-break spaces are white space", "[ch15]") {
    const Bpe bpe = six_merges();
    CHECK(bpe.encode("\tsing\u00A0ring \r sing ") == Ids{263, 265, 263});
    CHECK(bpe.encode(" \t\u00A0").empty());
}

TEST_CASE("Decoding undoes encoding, up to normalisation", "[ch15]") {
    Random random(15);
    const Bpe bpe = Bpe::learn(random_lines(50, random), 400);
    for (const std::string& line : random_lines(500, random)) {
        REQUIRE(bpe.decode(bpe.encode(line)) == normalise(line));
    }
}

TEST_CASE("Any ids decode to one line of valid text", "[ch15]") {
    Random random(16);
    const Bpe bpe = Bpe::learn(random_lines(50, random), 400);
    for (int trial = 0; trial < 500; ++trial) {
        Ids ids(random.below(30));
        std::ranges::generate(ids, [&] { return random.below(bpe.size()); });
        const std::string text = bpe.decode(ids);
        REQUIRE(split_lines("> " + text + "\n", "decoded") == Lines{"> " + text});
    }
    CHECK(six_merges().decode({start_id, 263, end_id, pad_id}) == "sing");
    CHECK(bpe.decode(byte_tokens("a\xC3")) == "a\uFFFD");
    CHECK_THROWS_WITH(six_merges().decode({266}), "token 266 is not in a vocabulary of 266");
}

TEST_CASE("An enormous word is not learnt, but survives", "[ch15]") {
    const std::string word(5000, 'a');
    const Bpe bpe = Bpe::learn({word, "aaaa"}, 1000);
    CHECK(bpe.merges().size() == 3);  // aa, ▁aa and ▁aaaa
    CHECK(bpe.decode(bpe.encode(word)) == word);
}

TEST_CASE("A vocabulary must have room for what it always holds", "[ch15]") {
    CHECK_THROWS_WITH(Bpe::learn(songs, 259), ContainsSubstring("at least 260"));
    CHECK_THROWS_WITH(WordVocabulary::learn(songs, 4), ContainsSubstring("more than 4"));
}

TEST_CASE("A saved tokeniser gives the same ids when it is loaded", "[ch15]") {
    const test::ScratchFolder folder;
    Random random(17);
    const TokenizerKind kind = GENERATE(TokenizerKind::bpe, TokenizerKind::words);
    const auto saved = learn_tokenizer(kind, random_lines(50, random), 300);
    save_tokenizer(*saved, folder / "tokenizer.json");
    const auto loaded = load_tokenizer(folder / "tokenizer.json");
    const std::string text = join_lines(random_lines(50, random));
    CHECK(loaded->size() == saved->size());
    CHECK(loaded->encode(text) == saved->encode(text));
    CHECK(pieces_of(*loaded, text) == pieces_of(*saved, text));
}

TEST_CASE("A damaged or newer tokeniser file is refused by name", "[ch15]") {
    const test::ScratchFolder folder;
    const Path file = folder / "tokenizer.json";
    const std::string opening = R"({"format_version":1,"kind":)";
    for (const char* rest :
         {R"("bpe","merges":[[4,)", R"("bpe"})", R"("unigram"})", R"("bpe","merges":[[4,5]]})",
          R"("bpe","merges":[[4,260,1]]})", R"("bpe","merges":[[3,4,1]]})",
          R"("bpe","merges":[[-1,4,1]]})", R"("bpe","merges":[[4,5,1],[4,5,1]]})",
          R"("words","words":["a","a"]})", R"("words","words":[7]})"}) {
        INFO(rest);
        write_file(file, opening + rest);
        CHECK_THROWS_WITH(load_tokenizer(file), ContainsSubstring("tokenizer.json is damaged"));
    }
    write_file(file, R"({"format_version":2,"kind":"bpe","merges":[]})");
    CHECK_THROWS_WITH(load_tokenizer(file),
                      ContainsSubstring("tokenizer.json") && ContainsSubstring("newer release"));
}

TEST_CASE("Pairs close with the end token, and blank or long ones are skipped", "[ch15]") {
    const Corpus corpus{{"sing", " ", "ring", "sing sing sing", "ring"},
                        {"ring ring", "ring", "", "ring", "ring ring ring"}};
    const auto [examples, skipped, unspelt] = encode_corpus(corpus, six_merges(), 3);
    CHECK(skipped == 4);
    REQUIRE(examples.size() == 1);
    CHECK(examples[0].source == Ids{263, end_id});
    CHECK(examples[0].target == Ids{265, 265, end_id});
}

TEST_CASE("Packing keeps every token and adds none", "[ch15]") {
    const Sentences batch(std::vector<Ids>{Ids(3, 4), Ids(6, 5), Ids(2, 6)});
    CHECK(batch.ids().size() == 11);
    CHECK(batch.packing() == Packing{{0, 3}, {3, 6}, {9, 2}});
    CHECK(batch.positions() == std::vector<Size>{0, 1, 2, 0, 1, 2, 3, 4, 5, 0, 1});
}

TEST_CASE("An epoch uses each pair once, and a batch closes as soon as it is full", "[ch15]") {
    Random random(18);
    std::vector<Size> lengths(200);
    std::ranges::generate(lengths, [&] { return 2 + random.below(20); });
    const Size budget = GENERATE(1, 10, 60, 100000);
    const std::vector<Batch> batches = make_batches(with_target_lengths(lengths), budget, random);
    std::vector<Size> uses(lengths.size());
    for (const Batch& batch : batches) {
        Size tokens = 0;
        for (const Size index : batch) {
            REQUIRE(tokens < budget);
            tokens += lengths[index];
            ++uses[index];
        }
        REQUIRE((tokens >= budget || &batch == &batches.back()));
    }
    CHECK(uses == std::vector<Size>(lengths.size(), 1));
}

TEST_CASE("The seed decides the batches, and each epoch has new ones", "[ch15]") {
    const Examples examples = with_target_lengths(std::vector<Size>(50, 4));
    Random random(1);
    Random twin(1);
    const std::vector<Batch> first = make_batches(examples, 10, random);
    CHECK(first.size() == 17);  // three pairs reach 10 tokens, and 50 = 16 × 3 + 2
    CHECK(first == make_batches(examples, 10, twin));
    CHECK(first != make_batches(examples, 10, random));
    CHECK(make_batches({}, 10, random).empty());
    CHECK_THROWS_WITH(make_batches(examples, 0, random), ContainsSubstring("at least 1 token"));
}

TEST_CASE("The program shows the example, or the reader's own sentence", "[ch15]") {
    const test::Outcome standard = test::run("ch15");
    CHECK(standard.status == 0);
    CHECK_THAT(standard.output, ContainsSubstring("ring <unk> <unk>") &&
                                    ContainsSubstring("265 263 261 36 111 261 119") &&
                                    ContainsSubstring("rows packed"));
    CHECK_THAT(test::run("ch15", {"bring", "rings"}).output,
               ContainsSubstring("▁ b r ing ▁ring s"));
}

TEST_CASE("The program refuses bad input before it prints anything", "[ch15]") {
    const std::map<std::string, Lines> cases{{"no words", {" "}},
                                             {"UTF-8", {"gr\xFCn"}},
                                             {"--corpus", {"--corpus", " "}},
                                             {"--merges", {"--merges=-1"}},
                                             {"at least 260", {"--vocabulary", "100"}},
                                             {"--batch-tokens", {"--batch-tokens", "0"}}};
    for (const auto& [message, arguments] : cases) {
        const test::Outcome outcome = test::run("ch15", arguments);
        CHECK(outcome.status != 0);
        CHECK(outcome.output.empty());
        CHECK_THAT(outcome.errors, ContainsSubstring(message));
    }
}
