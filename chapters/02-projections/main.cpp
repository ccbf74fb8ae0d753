// Chapter 2: each word's query, key and value.

#include "clearhead/report/print.hpp"
#include "clearhead/tensor/block.hpp"
#include "common/example.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::Input;
using example::Projections;

namespace {

constexpr Size shown_columns = 8;  // enough to see where the zeros begin

void show_input(const Input& input) {
    const Matrix& x = input.x.value();
    print_heading("Without projections");
    print_matrix("X", x, {.rows = input.words});
    print_matrix("X X^T, every word's dot product with every word", product(x, transposed(x)),
                 {.rows = input.words, .columns = input.words});
}

void show_weights() {
    print_heading("The weights");
    print_matrix("W^Q", example::w_q(), {.max_columns = shown_columns});
    print_matrix("W^K", example::w_k(), {.max_columns = shown_columns});
    print_matrix("W^V", example::w_v());
}

void show_projections(const Labels& words, const Projections& projected) {
    const MatrixStyle style{.rows = words, .max_columns = shown_columns};
    print_heading("Queries, keys and values");
    print_matrix("Q = X W^Q", projected.q, style);
    print_matrix("K = X W^K", projected.k, style);
    print_matrix("V = X W^V", projected.v, style);

    print_heading("With projections");
    print_matrix("Q K^T, every query's dot product with every key",
                 product(projected.q, transposed(projected.k)), {.rows = words, .columns = words});
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 2: projects each word to a query, a key and a value.");
    app.footer("Example: ch02 --x \"1 0 0 0; 0 1 0 0\"");
    example::InputOptions options(app);
    return run_program(app, argc, argv, [&] {
        const Input input = options.read();
        show_input(input);
        show_weights();
        show_projections(input.words, example::project(input.x));
    });
}
