// One tab-separated file of pairs, in Tatoeba's forms and in spreadsheets'.
#include "clearhead/formats/pairs.hpp"

#include <fmt/format.h>

#include "clearhead/tensor/random.hpp"
#include "support/encodings.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

const std::string credit = "CC-BY 2.0 (France) Attribution: tatoeba.org #1 (a) & #2 (b)";

Pairs pairs_of(const std::string& bytes, const PairsLayout& layout = {}) {
    return split_pairs(split_lines(bytes, "my.tsv"), "my.tsv", layout);
}

/// Each pair as "source|target".
Lines joined(const std::string& bytes, const PairsLayout& layout = {}) {
    const Corpus corpus = pairs_of(bytes, layout).corpus;
    Lines lines;
    for (Size i = 0; i < corpus.source.size(); ++i) {
        lines.push_back(corpus.source[i] + "|" + corpus.target.at(i));
    }
    return lines;
}

}  // namespace

TEST_CASE("every usual layout gives the same pairs", "[pairs]") {
    const std::string plain = "Go.\tGeh.\nHi, you.\tTag, du.\n";
    const std::string bytes = GENERATE_COPY(
        as<std::string>{}, plain,
        replaced(plain, "\n", "\t" + credit + "\n"),         // Tatoeba with attribution
        "11\tGo.\t502\tGeh.\n12\tHi, you.\t77\tTag, du.\n",  // Tatoeba's own export
        "1\tGo.\tGeh.\n2\tHi, you.\tTag, du.\n",             // numbered rows
        "1,001\tGo.\t2.0E+04\tGeh.\n1\u00A0002\tHi, you.\t7.0\tTag, du.\n",  // dressed-up ids
        "Target\tSource\nGeh.\tGo.\nTag, du.\tHi, you.\n", "English\tGerman\n" + plain,
        "source_text\tTarget text\n" + plain,
        "Nr.\tVorne\tHinten\n1\tGo.\tGeh.\n2\tHi, you.\tTag, du.\n",  // a word above the numbers
        "My words\t\n\t\nen\tde\n" + plain,                           // a title above the header
        "Go.\tGeh.\n\"Hi, you.\"\t\"Tag, du.\"\n",                    // some cells wrapped
        "\"en\"\t\"de\"\n\"Go.\"\t\"Geh.\"\n\"Hi, you.\"\t\"Tag, du.\"\n",
        "Go.\tGeh.\n\"Hi,\r\nyou.\"\tTag, du.\n",              // a line break within a cell
        "Go.\tGeh.\t\t\nHi, you.\tTag, du.\t \t\n\t\t\t\n\n",  // empty columns and rows after
        "\t\t\n\tGo.\tGeh.\n\tHi, you.\tTag, du.\n",           // and before
        as_utf16(replaced("en\tde\n" + plain + "\t\n", "\n", "\r\n")));
    CAPTURE(bytes);
    CHECK(joined(bytes) == Lines{"Go.|Geh.", "Hi, you.|Tag, du."});
}

TEST_CASE("the summary tells every choice that was made", "[pairs]") {
    CHECK(pairs_of("id\ten\tde\n1\t\"Go, you.\"\tGeh.\n2\tHi.\tTag.\n").summary ==
          "my.tsv: 2 pairs from columns 2 and 3, a header on line 1, quotation marks round cells "
          "removed; the first is 'Go, you.' → 'Geh.'");
    CHECK(pairs_of("Vorne\tHinten\n\"Go,\" I said.\tGeh.\n").summary ==
          "my.tsv: 2 pairs from columns 1 and 2, no header, quotation marks kept; the first is "
          "'Vorne' → 'Hinten'");
    CHECK_THAT(pairs_of("\x1B[2J\t" + repeated("long ", 99)).summary,
               ContainsSubstring("'<0x1B>[2J'") && ContainsSubstring("long…'"));
}

TEST_CASE("empty cells and rows stay, to be skipped and counted", "[pairs]") {
    CHECK(joined("a\tb\nc\t\n\n\td\ne\tf\n") == Lines{"a|b", "c|", "|", "|d", "e|f"});
}

TEST_CASE("a column of ids or of codes is not taken for sentences", "[pairs]") {
    std::string coded;
    for (int i = 0; i < 8; ++i) {
        coded += fmt::format("{0}\tdeu\tSatz Nummer {0}.\n", i);
    }
    for (const std::string& bytes : Lines{"id\tsentence\n1\tGo.\n2\tHi.\n", "Go.\t1\nHi.\t2\n",
                                          "s01\tGo.\ns02\tHi.\n", coded}) {
        CHECK_THROWS_WITH(pairs_of(bytes), ContainsSubstring("--columns"));
    }
    CHECK(joined("7\tseven\n", {.columns = {1, 2}}) == Lines{"7|seven"});
    CHECK_THROWS_WITH(pairs_of("1 2\t2 1\n"), ContainsSubstring("--columns"));
}

TEST_CASE("a header that puts the target first is followed, or else refused", "[pairs]") {
    const std::string rows = "\nGeh.\tGo.\n";
    for (const std::string header :
         {"Ziel\tQuelle", "Translation\tOriginal", "Zieltext\tAusgangstext", "Übersetzung\tEnglish",
          "Target (de)\tsrc-en", "Output\tInput"}) {
        CHECK(joined(header + rows) == Lines{"Go.|Geh."});
    }
    CHECK(joined("Quelle\tZiel" + rows) == Lines{"Geh.|Go."});
    CHECK_THROWS_WITH(pairs_of("Ziel\tgoal" + rows), ContainsSubstring("--columns"));
    CHECK(joined("Ziel\tgoal" + rows, {.header = false}) == Lines{"Ziel|goal", "Geh.|Go."});
}

TEST_CASE("Tatoeba's quotation marks are text, and a spreadsheet's are not", "[pairs]") {
    const Lines said{"\"Go,\" I said.|\"Geh!\"", "Hi.|Tag."};
    CHECK(joined("\"Go,\" I said.\t\"Geh!\"\nHi.\tTag.\n") == said);
    CHECK(joined("\"\"\"Go,\"\" I said.\"\t\"\"\"Geh!\"\"\"\nHi.\tTag.\n") == said);
    CHECK(joined("\"Go.\tGeh.\nHi.\tTag.\n") == Lines{"\"Go.|Geh.", "Hi.|Tag."});
    CHECK(joined("\"Go.\"\tSag \"geh\".\n") == Lines{"\"Go.\"|Sag \"geh\"."});
}

TEST_CASE("quotation marks that could mean either need a flag", "[pairs]") {
    const std::string runs_on = "a\tb\n\"c\td\ne\"\tf\n";
    CHECK_THROWS_WITH(pairs_of(runs_on),
                      ContainsSubstring("my.tsv, line 2") && ContainsSubstring("--quotes"));
    CHECK(joined(runs_on, {.quotes = Quotes::text}) == Lines{"a|b", "\"c|d", "e\"|f"});
    CHECK(joined(runs_on, {.quotes = Quotes::cells}) == Lines{"a|b", "c\td e|f"});

    const std::string cut_short = "\"a \"\"b\"\"\"\tc\nd\t\"e";
    CHECK_THROWS_WITH(pairs_of(cut_short),
                      ContainsSubstring("my.tsv, line 2") && ContainsSubstring("on line 1"));
    CHECK_THROWS_WITH(pairs_of(cut_short, {.quotes = Quotes::cells}),
                      ContainsSubstring("line 2: a cell starts with a quotation mark"));
}

TEST_CASE("a row that departs from the rest is named", "[pairs]") {
    CHECK_THROWS_WITH(pairs_of("n/a\ta\t5\tb\n2\tc\t6\td\n"),
                      ContainsSubstring("line 1: text where"));
    CHECK_THROWS_WITH(pairs_of("a\tb\nc d\n"), ContainsSubstring("line 2: there is no column 2"));
    CHECK_THROWS_WITH(pairs_of("\"a\nb\"\tc\nd\n"), ContainsSubstring("line 3: there is no"));
    CHECK_THROWS_WITH(pairs_of("a\tb\nc\td\te\nf\tg\n"),
                      ContainsSubstring("my.tsv, line 2: column 3 holds text too"));
    CHECK_THROWS_WITH(pairs_of(replaced("a\tb\nc\td\te\nf\tg\n", "\n", "\t" + credit + "\n")),
                      ContainsSubstring("my.tsv, line 2: text where other lines have"));
    CHECK_THROWS_WITH(pairs_of("a\tb\nc" + repeated("\t", column_limit) + "d\n"),
                      ContainsSubstring("line 2: over the limit of 100 columns"));
}

TEST_CASE("a file that is not one of pairs is explained", "[pairs]") {
    CHECK_THROWS_WITH(pairs_of("Go. Geh.\n"),
                      ContainsSubstring("line 1: there is only one column"));
    CHECK_THROWS_WITH(pairs_of("<tmx>\n\t<tu>\n\t\t<seg>Go.</seg>\n\t</tu>\n</tmx>\n"),
                      ContainsSubstring("only one column") && !ContainsSubstring("--columns"));
    CHECK_THROWS_WITH(pairs_of("1\t2\tGo.\n"), ContainsSubstring("fewer than two"));
    CHECK_THROWS_WITH(pairs_of("\t\n\n"), "my.tsv is empty");
    CHECK_THROWS_WITH(pairs_of("en\tde\n"), "my.tsv has no pairs in columns 1 and 2");
}

TEST_CASE("a layout that is given is followed", "[pairs]") {
    const std::string three = "en\tfr\tde\nGo.\tVa.\tGeh.\n";
    CHECK_THROWS_WITH(pairs_of(three), ContainsSubstring("--columns"));
    CHECK(joined(three, {.columns = {3, 1}}) == Lines{"Geh.|Go."});
    CHECK(joined(three, {.columns = {1, 2}, .header = false}) == Lines{"en|fr", "Go.|Va."});
    CHECK(joined("A\tB\nGo.\tGeh.\n", {.header = true}) == Lines{"Go.|Geh."});
    CHECK_THROWS_WITH(pairs_of(three, {.columns = {1, 4}}), ContainsSubstring("no column 4"));
    CHECK_THROWS_WITH(pairs_of(three, {.columns = {2, 2}}), ContainsSubstring("two different"));
    CHECK_THROWS_WITH(pairs_of(three, {.columns = {0, 1}}), ContainsSubstring("from 1 to"));
}

TEST_CASE("whatever a spreadsheet wraps comes back as it was", "[pairs]") {
    Random random(7);
    const auto cell = [&] {
        std::string text = "x";
        for (Size i = random.below(6); i > 0; --i) {
            text.insert(random.below(text.size() + 1), 1, "\"\t, y"[random.below(5)]);
        }
        return text;
    };
    const auto wrapped = [](const std::string& text) {
        const bool plain = text.find_first_of("\"\t,") == std::string::npos;
        return plain ? text : '"' + replaced(text, "\"", "\"\"") + '"';
    };
    for (int trial = 0; trial < 200; ++trial) {
        const Lines source{cell(), cell()};
        const Lines target{cell(), cell()};
        const Corpus read = pairs_of(wrapped(source[0]) + "\t" + wrapped(target[0]) + "\n" +
                                     wrapped(source[1]) + "\t" + wrapped(target[1]))
                                .corpus;
        REQUIRE(read.source == source);
        REQUIRE(read.target == target);
    }
}
