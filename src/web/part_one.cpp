// Chapters 3, 4, 5 and 8: the reader changes X, and everything that follows from it is shown.

#include <fmt/format.h>

#include <memory>
#include <numeric>

#include "05-multi-head/example_layer.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/tensor/error.hpp"
#include "common/example.hpp"
#include "common/numbers.hpp"
#include "web/panels.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

struct ExampleOptions {
    std::string x;
    bool causal = false;
    Size padding = 0;
    Size heads = 2;
    bool reversed = false;
    bool positions = false;
};

/// The running example's words, with the reader's numbers.
struct Words {
    Labels names;
    Tensor x;
};

Words read_words(const std::string& numbers) {
    Labels names{"Thinking", "Machines", "Learn"};
    const Matrix x = example::parse_matrix(numbers, "X");
    require(rows(x) <= names.size(), "X may have at most {} rows", names.size());
    require_shape(x, rows(x), example::d_model, "X");
    names.resize(rows(x));
    return {names, Tensor(x)};
}

void show_attention(const Words& words, const Mask& mask) {
    const auto [q, k, v] = example::project(words.x);
    const Attention attention = attend(q, k, v, mask);
    show_matrix("Scores, divided by 8", mask.hide(attention_scores(q, k)),
                {.rows = words.names, .columns = words.names, .decimals = 2});
    show_matrix("Weights", attention.weights, {.rows = words.names, .columns = words.names}, 1);
    show_matrix("Z", attention.z, {.rows = words.names});
}

void explore_attention(const ExampleOptions& options) {
    show_attention(read_words(options.x), Mask::none());
}

void explore_masks(const ExampleOptions& options) {
    const Words words = read_words(options.x);
    require(options.padding <= words.names.size(), "there are only {} words to hide as padding",
            words.names.size());
    const Mask padding = Mask::padding(words.names.size() - options.padding);
    show_attention(words, options.causal ? padding.combined_with(Mask::causal()) : padding);
}

void explore_heads(const ExampleOptions& options) {
    const auto [names, x] = read_words(options.x);
    const MultiHeadAttention layer = example::example_layer(options.heads);
    const Heads heads =
        attend_heads(layer.w_q(x).value(), layer.w_k(x).value(), layer.w_v(x).value(), layer.heads);
    show_matrix("The heads joined through W^O",
                layer(x, x, one_sentence(x.rows(), x.rows())).value(), {.rows = names});
    for (Size h = 0; h < layer.heads; ++h) {
        show_matrix(fmt::format("Weights of head {}", h), heads.weights[h],
                    {.rows = names, .columns = names}, 1);
    }
}

void explore_positions(const ExampleOptions& options) {
    Words words = read_words(options.x);
    std::vector<Size> places(words.names.size());
    std::iota(places.begin(), places.end(), 0);
    if (options.reversed) {
        words = {{words.names.rbegin(), words.names.rend()},
                 Tensor(pick_rows(words.x.value(), {places.rbegin(), places.rend()}))};
    }
    if (options.positions) {
        words.x = PositionalEncoding(places.size(), example::d_model)(words.x, places);
    }
    show_matrix("What attention is given", words.x.value(), {.rows = words.names, .decimals = 2});
    show_attention(words, Mask::none());
}

}  // namespace

void add_part_one(CommandLine& app) {
    const auto options = std::make_shared<ExampleOptions>();
    const auto add = [&](const char* name, const char* about, auto explore) {
        CommandLine command = app.add_subcommand(name, about);
        command.add_option("--x", options->x, "Four numbers a row").required();
        command.callback([options, explore] { explore(*options); });
        return command;
    };
    add("attention", "Chapter 3's scores, weights and Z", explore_attention);

    CommandLine masks = add("masks", "The same under chapter 4's masks", explore_masks);
    masks.add_flag("--causal", options->causal, "Hide the future");
    masks.add_option("--padding", options->padding, "Hide this many words at the end");

    CommandLine heads = add("heads", "Chapter 5's heads", explore_heads);
    heads.add_option("--heads", options->heads, "How many").within(1, 8);

    CommandLine positions = add("positions", "Chapter 8's positions", explore_positions);
    positions.add_flag("--reversed", options->reversed, "Reverse the words");
    positions.add_flag("--positions", options->positions, "Add the sinusoids");
}

}  // namespace clearhead::web
