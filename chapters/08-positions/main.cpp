/// Chapter 8: attention cannot see word order, until each word is told where it stands.

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "08-positions/coursework.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "common/example.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

std::vector<Size> first_positions(Size count) {
    std::vector<Size> positions(count);
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

example::Input reversed(const example::Input& input) {
    const std::vector<Size> order = first_positions(input.x.rows());
    return {{input.words.rbegin(), input.words.rend()},
            Tensor(pick_rows(input.x.value(), {order.rbegin(), order.rend()}))};
}

example::Input with_positions(const example::Input& input) {
    const PositionalEncoding positions(input.x.rows(), example::d_model);
    return {input.words, positions(input.x, first_positions(input.x.rows()))};
}

/// Prints chapter 3's Z for these words.
void show_attention(const std::string& title, const example::Input& input) {
    const auto [q, k, v] = example::project(input.x);
    print_matrix(title, attend(q, k, v).z, {.rows = input.words});
}

void show_tables(Size length, Size d_model) {
    MatrixStyle style;
    for (Size position = 0; position < length; ++position) {
        style.rows.push_back(fmt::format("position {}", position));
    }
    print_heading("Two layouts");
    print_matrix("The paper: sine, cosine, sine, cosine", sinusoids(length, d_model), style);
    print_matrix("Tensor2Tensor: sines, then cosines",
                 sinusoids(length, d_model, SinusoidLayout::halves), style);
}

void show_coursework() {
    const Matrix sums = example::published_sums();
    const Matrix ours = example::predict_repeats(sums);
    std::vector<Labels> table = {{"column", "row 0", "row 1", "ours", "row 2", "row 3", "ours"}};
    for (Size j = 0; j < columns(sums); ++j) {
        Labels line = {std::to_string(j)};
        for (const Real value :
             {sums(0, j), sums(1, j), ours(0, j), sums(2, j), sums(3, j), ours(1, j)}) {
            line.push_back(format_number(value, 4));
        }
        table.push_back(line);
    }
    print_heading("A published example");
    print_table(table);
}

LinePlot curves() {
    const Matrix table = sinusoids(61, 32);
    LinePlot plot{
        .title = "Four of 32 columns", .x_label = "position", .y_label = "PE(position, column)"};
    for (const Size column : std::array<Size, 4>{4, 5, 10, 16}) {
        Series series{.name = fmt::format("column {}", column)};
        for (Size position = 0; position < rows(table); ++position) {
            series.x.push_back(static_cast<double>(position));
            series.y.push_back(table(position, column));
        }
        plot.series.push_back(series);
    }
    return plot;
}

void write_figures(const Path& folder) {
    const HeatMap map{.title = "40 positions at d_model 64",
                      .values = sinusoids(40, 64),
                      .x_label = "column",
                      .y_label = "position"};
    write_file(folder / "curves.svg", to_svg(curves()));
    write_file(folder / "heat-map.svg", to_svg(map));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 8: sinusoidal position encodings.");
    app.footer("Example: ch08 --length 6 --d-model 5 dog bites man");
    example::InputOptions options(app);
    Size length = 3;
    Size d_model = example::d_model;
    std::string figures;
    app.add_option("--length", length, "Rows of the printed tables").within(1, 1000);
    app.add_option("--d-model", d_model, "Columns of those tables").within(1, 4096);
    app.add_option("--figures", figures, "Write the page's plots to this folder");
    return run_program(app, argc, argv, [&] {
        const example::Input input = options.read();
        print_heading("Without positions");
        show_attention("Z", input);
        show_attention("Z, with the words reversed", reversed(input));

        show_tables(length, d_model);

        print_heading("With positions");
        print_matrix("X + PE", with_positions(input).x.value(), {.rows = input.words});
        show_attention("Z", with_positions(input));
        show_attention("Z, with the words reversed", with_positions(reversed(input)));

        show_coursework();
        if (!figures.empty()) {
            write_figures(figures);
        }
    });
}
