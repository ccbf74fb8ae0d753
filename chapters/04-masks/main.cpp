// Chapter 4: hiding the future, and hiding padding.

#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/packing.hpp"
#include "common/example.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::Input;

namespace {

void show_causal(const Input& input) {
    const auto [q, k, v] = example::project(input.x);
    const Matrix scores = attention_scores(q, k);
    const Attention attention = attend(q, k, v, Mask::causal());
    const MatrixStyle square{.rows = input.words, .columns = input.words};

    print_heading("The causal mask");
    print_matrix("Scores", scores, square);
    print_matrix("With the future hidden", Mask::causal().hide(scores), square);
    print_matrix("Weights", attention.weights, square);
    print_matrix("Z", attention.z, {.rows = input.words});
}

/// A shorter sentence, made as long as `input`: the last word gives way to <pad>.
Input with_last_word_padded(const Input& input) {
    Labels words = input.words;
    words.back() = "<pad>";
    Matrix x = input.x.value();
    paste(x, example::embed_words({"<pad>"}).x.value(), rows(x) - 1, 0);
    return {words, Tensor(x)};
}

void show_padding(const Input& padded) {
    const auto [q, k, v] = example::project(padded.x);
    const Attention attention = attend(q, k, v, Mask::padding(padded.words.size() - 1));
    const MatrixStyle square{.rows = padded.words, .columns = padded.words};

    print_heading("The padding mask");
    print_matrix("Weights without a mask", attend(q, k, v).weights, square);
    print_matrix("Weights with the padding hidden", attention.weights, square);
    print_matrix("Z", attention.z, {.rows = padded.words});
}

/// The shorter sentence and the whole one in one matrix, with no padding.
void show_packing(const Input& input) {
    const Size length = input.words.size();
    const Packing packing{{0, length - 1}, {length - 1, length}};
    Matrix x = unfilled(2 * length - 1, example::d_model);
    Labels names;
    for (Size s = 0; s < packing.size(); ++s) {
        const Matrix sentence = Block(input.x.value()).take_rows({0, packing[s].count}).copy();
        paste(x, sentence, packing[s].first, 0);
        for (Size i = 0; i < packing[s].count; ++i) {
            names.push_back(fmt::format("sentence {}: {}", s + 1, input.words[i]));
        }
    }
    const auto [q, k, v] = example::project(Tensor(x));
    Matrix z = unfilled(rows(x), columns(v));
    for (const Range sentence : packing) {
        const auto own = [&](const Matrix& all) { return Block(all).take_rows(sentence); };
        paste(z, attend(own(q), own(k), own(v)).z, sentence.first, 0);
    }

    print_heading("Packing");
    print_matrix("Z of both sentences", z, {.rows = names});
}

void show_extremes() {
    const Matrix huge{{10000, 9999, -10000}};
    print_heading("Extreme rows");
    print_matrix("Softmax of 10000, 9999 and -10000", softmax_rows(huge));
    print_matrix("The same with every key hidden", softmax_rows(Mask::padding(0).hide(huge)));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 4: attention with a causal mask, with a padding mask, and packed.");
    app.footer("Example: ch04 Thinking Machines Dream");
    example::InputOptions options(app, "Thinking Machines Learn");
    return run_program(app, argc, argv, [&] {
        const Input input = options.read();
        require(input.words.size() >= 2,
                "give at least two words or rows, so that one can be hidden");
        show_causal(input);
        show_padding(with_last_word_padded(input));
        show_packing(input);
        show_extremes();
    });
}
