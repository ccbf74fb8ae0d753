// Chapter 15: from text to token ids, and from sentences to batches.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/packing.hpp"
#include "clearhead/text/batches.hpp"
#include "clearhead/text/bpe.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/words.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

std::string in_pieces(const Tokenizer& tokenizer, const std::string& text) {
    return fmt::format("{}", fmt::join(tokenizer.pieces(tokenizer.encode(text)), " "));
}

void show_round_trip(const Tokenizer& tokenizer, const std::string& text) {
    const Ids ids = tokenizer.encode(text);
    fmt::print("\n  text     {}\n  pieces   {}\n  ids      {}\n  decoded  {}\n", displayable(text),
               in_pieces(tokenizer, text), fmt::join(ids, " "), displayable(tokenizer.decode(ids)));
}

void show_words(const std::string& corpus, const std::string& sentence) {
    print_heading("Whole words");
    const std::vector<WordCount> counts = count_words({corpus});
    const auto vocabulary = WordVocabulary::learn({corpus}, special_tokens + counts.size());
    fmt::print("\nThe corpus is: {}\n", displayable(corpus));
    std::vector<Labels> table{{"id", "word", "count"}};
    for (TokenId id = special_tokens; id < vocabulary.size(); ++id) {
        table.push_back({std::to_string(id), vocabulary.piece(id),
                         std::to_string(counts[id - special_tokens].count)});
    }
    print_table(table);
    show_round_trip(vocabulary, sentence);
}

/// The tokeniser as it was after `count` merges.
Bpe first_merges(const Bpe& bpe, Size count) {
    return Bpe({bpe.merges().begin(), bpe.merges().begin() + static_cast<long>(count)});
}

void show_merges(const Bpe& bpe, const std::string& corpus) {
    print_heading("Learning merges");
    fmt::print("\nAs bytes, the corpus has {} tokens.\n", Bpe({}).encode(corpus).size());
    std::vector<Labels> table{{"id", "left", "right", "count", "new piece", "tokens left"}};
    for (Size i = 0; i < bpe.merges().size(); ++i) {
        const auto& [pair, count] = bpe.merges()[i];
        const TokenId id = first_merge_id + i;
        table.push_back({std::to_string(id), bpe.piece(pair.first), bpe.piece(pair.second),
                         std::to_string(count), bpe.piece(id),
                         std::to_string(first_merges(bpe, i + 1).encode(corpus).size())});
    }
    print_table(table);
}

void show_encoding(const Bpe& bpe, const std::string& sentence) {
    print_heading("Replaying them");
    std::vector<Labels> table{{"after", "pieces"}, {"(bytes)", in_pieces(Bpe({}), sentence)}};
    for (Size i = 0; i < bpe.merges().size(); ++i) {
        const std::string pieces = in_pieces(first_merges(bpe, i + 1), sentence);
        if (pieces != table.back().back()) {
            table.push_back({bpe.piece(first_merge_id + i), pieces});
        }
    }
    print_table(table);
    show_round_trip(bpe, sentence);
}

Lines both_sides(const Corpus& corpus) {
    Lines lines = corpus.source;
    lines.insert(lines.end(), corpus.target.begin(), corpus.target.end());
    return lines;
}

void show_caption(const Bpe& bpe, const std::string& sentence) {
    print_heading("A larger vocabulary");
    fmt::print("\n{} tokens, learnt from the synthetic captions in both languages.\n", bpe.size());
    show_round_trip(bpe, sentence);
}

/// The rows of a batch's target matrix.
struct Rows {
    Size packed = 0;
    Size padded = 0;  // if every sentence were made as long as the longest
};

std::vector<Size> target_lengths(const Examples& examples, const Batch& batch) {
    std::vector<Size> lengths;
    for (const Size index : batch) {
        lengths.push_back(examples[index].target.size());
    }
    return lengths;
}

Rows count_rows(const Examples& examples, const Batch& batch) {
    Sentences targets;
    for (const Size index : batch) {
        targets.add(examples[index].target);
    }
    return {targets.ids().size(), batch.size() * std::ranges::max(target_lengths(examples, batch))};
}

void show_batches(const Examples& examples, Size batch_tokens) {
    print_heading("Batches");
    Random random(1);
    const std::vector<Batch> batches = make_batches(examples, batch_tokens, random);
    fmt::print("\n{} pairs, filled up to at least {} target tokens. The first batches:\n",
               examples.size(), batch_tokens);
    std::vector<Labels> table{{"batch", "packed", "padded", "target lengths"}};
    Rows total;
    for (Size i = 0; i < batches.size(); ++i) {
        const Rows rows = count_rows(examples, batches[i]);
        total = {total.packed + rows.packed, total.padded + rows.padded};
        if (i < 4) {
            table.push_back(
                {std::to_string(i + 1), std::to_string(rows.packed), std::to_string(rows.padded),
                 fmt::format("{}", fmt::join(target_lengths(examples, batches[i]), ", "))});
        }
    }
    print_table(table);
    fmt::print("\nAll {} batches take {} rows packed, and would take {} padded.\n", batches.size(),
               total.packed, total.padded);
}

/// The mean length of held-out sentences, as the vocabulary grows.
Series length_curve(const std::string& name, const Bpe& bpe, const Lines& lines) {
    Series curve{.name = name};
    const std::string text = join_lines(lines);
    for (Size merges = 0; merges <= bpe.merges().size(); merges += 25) {
        const Bpe smaller = first_merges(bpe, merges);
        curve.x.push_back(static_cast<double>(smaller.size()));
        curve.y.push_back(static_cast<double>(smaller.encode(text).size()) /
                          static_cast<double>(lines.size()));
    }
    return curve;
}

void write_figures(const Bpe& bpe, const Path& folder) {
    const Corpus valid = built_in_corpus("de-en", Split::valid);
    write_file(folder / "lengths.svg",
               to_svg(LinePlot{.title = "More merges, shorter sentences (synthetic captions)",
                               .x_label = "tokens in the vocabulary",
                               .y_label = "tokens in a sentence",
                               .series = {length_curve("German", bpe, valid.source),
                                          length_curve("English", bpe, valid.target)}}));
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> words;
    std::string corpus = "sing sing sing sings ring ring king";
    int merges = 6;
    int vocabulary = 1000;
    int batch_tokens = 60;
    std::string figures;
    CommandLine app("Chapter 15: words, subwords and batches.");
    app.add_option("words", words, "Your own sentence to encode");
    app.add_option("--corpus", corpus, "The tiny text to learn from").show_default();
    app.add_option("--merges", merges, "How many merges to learn from it").show_default();
    app.add_option("--vocabulary", vocabulary, "The most tokens to learn from the captions")
        .show_default();
    app.add_option("--batch-tokens", batch_tokens, "Target tokens a batch").show_default();
    app.add_option("--figures", figures, "Write the chapter's plot to this folder");
    app.footer("Example: ch15 --corpus \"walk walks walked talked\" --merges 5 talks");

    return run_program(app, argc, argv, [&] {
        const std::string own = fmt::format("{}", fmt::join(words, " "));
        require(words.empty() || !normalise(own).empty(), "the sentence has no words");
        require(!normalise(corpus).empty(), "--corpus has no words");
        require(merges >= 0, "--merges cannot be {}", merges);
        require(vocabulary >= static_cast<int>(first_merge_id),
                "--vocabulary must be at least {}, not {}", first_merge_id, vocabulary);
        require(batch_tokens > 0, "--batch-tokens must be above 0, not {}", batch_tokens);

        const std::string sentence = words.empty() ? "ring singing kings" : own;
        const Bpe tiny = Bpe::learn({corpus}, first_merge_id + static_cast<Size>(merges));
        show_words(corpus, sentence);
        show_merges(tiny, corpus);
        show_encoding(tiny, sentence);
        print_heading("Characters never seen");
        show_round_trip(tiny, "sing süß €");

        const Corpus captions = built_in_corpus("de-en", Split::train);
        const Bpe joint = Bpe::learn(both_sides(captions), static_cast<Size>(vocabulary));
        show_caption(joint, words.empty() ? "Ein Hund schläft vor der Gartenmauer." : own);
        show_batches(encode_corpus(captions, joint, 200).examples, static_cast<Size>(batch_tokens));
        if (!figures.empty()) {
            write_figures(joint, figures);
        }
    });
}
