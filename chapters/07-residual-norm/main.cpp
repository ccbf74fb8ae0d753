/// Chapter 7: add a sub-layer's output to its input, and keep the sum at a steady size.

#include <array>
#include <cmath>
#include <string>

#include "clearhead/layers/residual.hpp"
#include "clearhead/ops/layer_norm.hpp"
#include "clearhead/report/print.hpp"
#include "common/example.hpp"
#include "common/feed_forward.hpp"
#include "common/input.hpp"
#include "common/numbers.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_layer_norm(const Matrix& x) {
    std::vector<Labels> table = {{"row", "mean", "sqrt(variance + epsilon)"}};
    Matrix scratch = unfilled(1, columns(x));
    Row x_hat = row(scratch, 0);
    for (Size i = 0; i < rows(x); ++i) {
        const Real mean = row_sum(row(x, i)) / static_cast<Real>(columns(x));
        const Real deviation = standardise(row(x, i), x_hat);
        table.push_back(
            {std::to_string(i + 1), format_number(mean, 4), format_number(deviation, 4)});
    }
    const LayerNorm norm(Parameters(), columns(x));

    print_heading("Layer norm");
    print_matrix("x", x);
    print_table(table);
    print_matrix("LayerNorm(x), with gain 1 and bias 0", norm(Tensor(x)).value());
}

/// X after `depth` passes through chapter 6's network, each inside a residual connection.
Matrix wrapped(Tensor x, Norm placement, Size depth = 1) {
    const Residual residual(Parameters(), example::d_model, placement);
    const Sublayer sublayer = example::feed_forward();
    for (Size i = 0; i < depth; ++i) {
        x = residual(x, sublayer);
    }
    return x.value();
}

void show_placements(const example::Input& input) {
    const MatrixStyle style{.rows = input.words};
    print_heading("Around a sub-layer");
    print_matrix("X", input.x.value(), style);
    print_matrix("FFN(X)", example::feed_forward()(input.x).value(), style);
    print_matrix("No norm: X + FFN(X)", wrapped(input.x, Norm::none), style);
    print_matrix("Post-norm: LayerNorm(X + FFN(X))", wrapped(input.x, Norm::post), style);
    print_matrix("Pre-norm: X + FFN(LayerNorm(X))", wrapped(input.x, Norm::pre), style);
}

Real root_mean_square(const Matrix& m) {
    return std::sqrt(row_dot(m, m) / static_cast<Real>(m.size()));
}

void show_growth(const Tensor& x) {
    std::vector<Labels> table = {{"sub-layers", "no norm", "post-norm", "pre-norm"}};
    for (const Size depth : std::array<Size, 4>{1, 2, 6, 12}) {
        Labels line = {std::to_string(depth)};
        for (const Norm placement : {Norm::none, Norm::post, Norm::pre}) {
            line.push_back(format_number(root_mean_square(wrapped(x, placement, depth)), 1));
        }
        table.push_back(line);
    }
    print_heading("The size of the entries in a deep stack");
    print_table(table);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 7: layer normalisation and the residual connection.");
    app.footer("Example: ch07 --normalise \"10 20 30 40; 5 5 5 5\" Machines Learn");
    example::InputOptions options(app);
    std::string numbers = "1 2 3 4";
    app.add_option("--normalise", numbers, "Rows of any width to normalise").show_default();
    return run_program(app, argc, argv, [&] {
        const example::Input input = options.read();
        show_layer_norm(example::parse_matrix(numbers, "--normalise"));
        show_placements(input);
        show_growth(input.x);
    });
}
