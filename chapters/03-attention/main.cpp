// Chapter 3: attention in six steps, and then in one line.

#include <string>
#include <vector>

#include "03-attention/spread.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "common/example.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::Input;
using example::numbered;
using example::Projections;

namespace {

constexpr Size shown_columns = 8;  // enough to see where the zeros begin

void show_vectors(const Projections& projected) {
    const Size words = rows(projected.q);
    print_heading("Step 1: queries, keys and values");
    print_matrix("Q", projected.q, {.rows = numbered("q", words), .max_columns = shown_columns});
    print_matrix("K", projected.k, {.rows = numbered("k", words), .max_columns = shown_columns});
    print_matrix("V", projected.v, {.rows = numbered("v", words)});
}

/// Each row of `v` times its own weight. attend() does this and the sum in one product.
Matrix weighted_values(const Matrix& weights, Matrix v) {
    for (Size j = 0; j < rows(v); ++j) {
        row(v, j) *= weights(0, j);
    }
    return v;
}

/// Steps 2 to 6 for word number `asker`, counted from 1.
void show_steps(const Labels& words, const Projections& projected, Size asker) {
    const Matrix q = pick_rows(projected.q, {asker - 1});
    const Attention attention = attend(q, projected.k, projected.v);
    const Labels name{words[asker - 1]};
    const MatrixStyle by_key{.rows = name, .columns = words};

    print_heading("Step 2: score");
    print_matrix(fmt::format("q{} . k", asker), product(q, transposed(projected.k)), by_key);
    print_heading("Step 3: divide");
    print_matrix("Divided by sqrt(64) = 8", attention_scores(q, projected.k), by_key);
    print_heading("Step 4: softmax");
    print_matrix("Weights", attention.weights, by_key);
    print_heading("Step 5: weight the values");
    print_matrix("Each value times its weight", weighted_values(attention.weights, projected.v),
                 {.rows = words});
    print_heading("Step 6: sum");
    print_matrix(fmt::format("z{}", asker), attention.z, {.rows = name});
}

void show_undivided(const Labels& words, const Projections& projected, Size asker) {
    const Matrix weights = softmax_rows(product(projected.q, transposed(projected.k)));
    std::vector<Labels> table{{"key", "weight"}};
    for (Size j = 0; j < words.size(); ++j) {
        table.push_back({words[j], fmt::format("{:.4e}", weights(asker - 1, j))});
    }
    print_heading("Without step 3");
    print_table(table);
}

void show_matrix_form(const Labels& words, const Projections& projected) {
    const Attention attention = attend(projected.q, projected.k, projected.v);
    const MatrixStyle square{.rows = words, .columns = words};
    print_heading("The matrix form");
    print_matrix("S = Q K^T / sqrt(d_k)", attention_scores(projected.q, projected.k), square);
    print_matrix("A = softmax(S)", attention.weights, square);
    print_matrix("Z = A V", attention.z, {.rows = words});
}

void show_spread() {
    std::vector<Labels> table{{"d_k", "typical q . k", "divided by sqrt(d_k)"}};
    for (const Size width : {4, 64, 256}) {
        const auto [undivided, divided] = example::measure_spread(width);
        table.push_back(
            {std::to_string(width), format_number(undivided, 1), format_number(divided, 1)});
    }
    print_heading("Scores of random vectors");
    print_table(table);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 3: self-attention in six steps, and in matrix form.");
    app.footer("Example: ch03 --word 2 Thinking Machines Learn");
    example::InputOptions options(app);
    Size asker = 1;
    app.add_option("--word", asker, "Which word to follow through the steps, counted from 1");
    return run_program(app, argc, argv, [&] {
        const Input input = options.read();
        require(asker >= 1 && asker <= input.words.size(), "--word must be from 1 to {}",
                input.words.size());
        const Projections projected = example::project(input.x);
        show_vectors(projected);
        show_steps(input.words, projected, asker);
        show_undivided(input.words, projected, asker);
        show_matrix_form(input.words, projected);
        show_spread();
    });
}
