// Chapter 5: several heads, joined through W^O.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "05-multi-head/example_layer.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;
using example::Input;

namespace {

/// What the layer computes on the way to W^O.
Heads heads_of(const MultiHeadAttention& layer, const Tensor& x) {
    return attend_heads(layer.w_q(x).value(), layer.w_k(x).value(), layer.w_v(x).value(),
                        layer.heads);
}

/// One line for each head and word: its weights, and then its row of that head's Z.
void show_heads(const Labels& words, const Heads& heads) {
    std::vector<Labels> table{{"head", "query"}};
    for (const std::string& word : words) {
        table[0].push_back("on " + word);
    }
    table[0].insert(table[0].end(), {"z[0]", "z[1]", "z[2]"});
    for (Size h = 0; h < heads.weights.size(); ++h) {
        const Matrix z = head_columns(heads.z, h, heads.weights.size()).copy();
        for (Size i = 0; i < words.size(); ++i) {
            table.push_back({std::to_string(h), words[i]});
            for (const ConstRow& numbers : {row(heads.weights[h], i), row(z, i)}) {
                for (const Real number : numbers) {
                    table.back().push_back(format_number(number, 4));
                }
            }
        }
    }
    print_heading("Each head's weights and Z");
    print_table(table);
}

void show_output(const Input& input, const MultiHeadAttention& layer, const Heads& heads) {
    const Size words = input.words.size();
    const Tensor output = layer(input.x, input.x, one_sentence(words, words));
    print_heading("Joined through W^O");
    print_matrix("Concat(Z0, Z1, ...)", heads.z, {.rows = input.words, .max_columns = 10});
    print_matrix("W^O, transposed to fit the page", transposed(layer.w_o.weight.value()).copy(),
                 {.max_columns = 24});
    print_matrix("Concat(Z0, Z1, ...) W^O", output.value(), {.rows = input.words});
}

void show_sizes() {
    const std::vector<LayerShape> shapes{
        {.heads = 1}, {.heads = 8}, {.heads = 16}, {.heads = 7, .d_k = 64, .d_v = 32}};
    std::vector<Labels> table{{"heads", "d_k", "d_v", "W^Q", "W^V", "W^O", "parameters"}};
    for (const LayerShape& shape : shapes) {
        const Parameters parameters;
        const MultiHeadAttention layer(parameters, shape);
        table.push_back({std::to_string(shape.heads), std::to_string(shape.key_width()),
                         std::to_string(shape.value_width()), shape_text(layer.w_q.weight.value()),
                         shape_text(layer.w_v.weight.value()), shape_text(layer.w_o.weight.value()),
                         std::to_string(parameters.count())});
    }
    print_heading("Sizes at d_model 512");
    print_table(table);
}

std::string weights_figure(const Labels& words, const HeadWeights& weights) {
    std::vector<Canvas> maps;
    maps.reserve(weights.size());
    for (Size h = 0; h < weights.size(); ++h) {
        maps.push_back(draw(HeatMap{.title = fmt::format("Head {}", h),
                                    .values = weights[h],
                                    .rows = words,
                                    .columns = words,
                                    .numbers = true,
                                    .limit = 1}));
    }
    return panels(maps, 4, "Attention weights: queries in rows, keys in columns").svg();
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 5: attention with several heads, joined through W^O.");
    app.footer("Example: ch05 --heads 2 Thinking Machines Learn");
    example::InputOptions options(app);
    Size head_count = 8;
    std::string figures;
    app.add_option("--heads", head_count, "How many heads to use").within(1, 8);
    app.add_option("--figures", figures, "Draw the weights as weights.svg in this folder");
    return run_program(app, argc, argv, [&] {
        const Input input = options.read();
        const MultiHeadAttention layer = example::example_layer(head_count);
        const Heads heads = heads_of(layer, input.x);
        show_heads(input.words, heads);
        show_output(input, layer, heads);
        show_sizes();
        if (!figures.empty()) {
            write_file(Path(figures) / "weights.svg", weights_figure(input.words, heads.weights));
        }
    });
}
