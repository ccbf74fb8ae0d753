// Chapter 1: from words to a matrix.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "clearhead/report/print.hpp"
#include "clearhead/tensor/block.hpp"
#include "common/example.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::Sentence;

namespace {

void show_table(const Sentence& sentence) {
    Labels names;
    for (TokenId id = 0; id < sentence.vocabulary.size(); ++id) {
        names.push_back(fmt::format("{} {}", id, sentence.vocabulary[id]));
    }
    print_heading("The table");
    print_matrix("E, one row for each token", sentence.table.value(), {.rows = names});
}

void show_lookup(const Sentence& sentence) {
    std::vector<Labels> ids{{"word", "id"}};
    for (Size i = 0; i < sentence.ids.size(); ++i) {
        ids.push_back({sentence.words[i], std::to_string(sentence.ids[i])});
    }
    print_heading("Look up and scale");
    print_table(ids);
    print_matrix("Their rows of E", pick_rows(sentence.table.value(), sentence.ids),
                 {.rows = sentence.words});
    print_matrix("X = those rows times sqrt(d_model)", sentence.x.value(),
                 {.rows = sentence.words});
}

void show_one_hot(const Sentence& sentence) {
    Matrix one_hot = zeros(sentence.ids.size(), sentence.vocabulary.size());
    for (Size i = 0; i < sentence.ids.size(); ++i) {
        one_hot(i, sentence.ids[i]) = 1;
    }
    print_heading("The lookup as a product");
    print_matrix("H, with a 1 in each word's column", one_hot,
                 {.rows = sentence.words, .columns = sentence.vocabulary});
    print_matrix("H E", product(one_hot, sentence.table.value()), {.rows = sentence.words});
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 1: looks up each word's vector.");
    app.footer("Example: ch01 Machines Learn from Machines");
    std::vector<std::string> words{"Thinking Machines"};
    app.add_option("words", words, "Your own words, in place of \"Thinking Machines\"");
    return run_program(app, argc, argv, [&] {
        const Sentence sentence = example::embed_words(words);
        show_table(sentence);
        show_lookup(sentence);
        show_one_hot(sentence);
    });
}
