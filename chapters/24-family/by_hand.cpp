#include "24-family/by_hand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "24-family/family.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/masking.hpp"
#include "clearhead/text/words.hpp"

namespace clearhead::ch24 {
namespace {

constexpr const char* caption = "a dog in a red coat is running to the lake";

/// Entry (i, j) is 1 if changing token j changes row i of the logits at all.
Matrix influence(const Stack& stack, const Mask& mask, const Ids& input) {
    const Tensor before = stack(input, mask);
    Matrix changed = unfilled(input.size(), input.size());
    for (Size j = 0; j < input.size(); ++j) {
        Ids other = input;
        other[j] = unknown_id;
        const Tensor after = stack(other, mask);
        for (Size i = 0; i < input.size(); ++i) {
            const bool same = std::ranges::equal(row(before.value(), i), row(after.value(), i));
            changed(i, j) = same ? 0 : 1;
        }
    }
    return changed;
}

/// A row of a table: the cells in `first`, and then a word for each id.
Labels spelt(const Ids& ids, const Tokenizer& words, Labels first = {}) {
    for (const TokenId id : ids) {
        const std::string word = id == mask_id(words.size()) ? "<mask>" : words.decode({id});
        first.push_back(id == pad_id ? "-" : word);
    }
    return first;
}

void show_influence(const Tokenizer& words) {
    print_heading("Who hears whom");
    const Ids input = words.encode("a dog is running");
    const MatrixStyle style{.rows = spelt(input, words), .columns = spelt(input, words)};
    const EncoderOnly model(stack_shape(words.size()));
    print_matrix("Encoder: 1 if changing the column's token changes the row's logits",
                 influence(model.stack, Mask::none(), input), style);
    print_matrix("Decoder, with the same weights", influence(model.stack, Mask::causal(), input),
                 style);
}

void show_masking(const Tokenizer& words, Size seed) {
    print_heading("Masking");
    const Ids sentence = words.encode(caption);
    std::vector<Labels> table = {spelt(sentence, words, {"text"})};
    for (const Example& example : masked_examples({sentence}, words.size(), 3, seed)) {
        table.push_back(spelt(example.source, words, {"source"}));
        table.push_back(spelt(example.target, words, {"target"}));
    }
    print_table(table);
}

void show_draw(const SamplingSettings& own) {
    print_heading("One draw");
    const Labels words = {"running", "sleeping", "eating", "flying"};
    const Matrix logits{{2, 1, 0, -1}};
    constexpr double u = 0.8;
    print_matrix("Logits after \"a dog is\"", logits, {.columns = words});
    std::vector<Labels> table = {{"temperature", "top-k"}};
    table[0].insert(table[0].end(), words.begin(), words.end());
    table[0].push_back(fmt::format("u = {} draws", u));
    for (const SamplingSettings& settings :
         {SamplingSettings{1, 0}, {0.5, 0}, {2, 0}, {1, 2}, {0, 0}, own}) {
        const Matrix p = sampling_probabilities(logits, settings);
        Labels line = {fmt::format("{}", settings.temperature), std::to_string(settings.top_k)};
        for (Size i = 0; i < words.size(); ++i) {
            line.push_back(format_number(p(0, i), 4));
        }
        line.push_back(words[token_at(row(p, 0), u)]);
        table.push_back(line);
    }
    print_table(table);
}

}  // namespace

void show_by_hand(const SamplingSettings& own, Size seed) {
    const WordVocabulary words = WordVocabulary::learn({caption}, most_tokens);
    show_influence(words);
    show_masking(words, seed);
    show_draw(own);
}

}  // namespace clearhead::ch24
