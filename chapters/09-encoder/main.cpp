/// Chapter 9: the pieces so far make an encoder layer, and six layers make the encoder.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "09-encoder/hand_layer.hpp"
#include "09-encoder/worked_layer.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/report/print.hpp"
#include "common/example.hpp"
#include "common/input.hpp"
#include "common/parameter_table.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_hand_layer(const example::Input& input) {
    const EncoderLayer layer = example::hand_encoder_layer();
    const Tensor& x = input.x;
    const Scope scope = one_sentence(x.rows(), x.rows());
    const Tensor attended = layer.self_attention(x, x, scope);
    const Tensor h = layer.around_self_attention.norm.value()(x + attended);
    Dropout no_dropout;

    const MatrixStyle style{.rows = input.words};
    print_heading("One layer by hand");
    print_matrix("X", x.value(), style);
    print_matrix("MultiHead(X, X)", attended.value(), style);
    print_matrix("H = LayerNorm(X + MultiHead(X, X))", h.value(), style);
    print_matrix("FFN(H)", layer.feed_forward(h).value(), style);
    print_matrix("Y = LayerNorm(H + FFN(H))", layer(x, scope, no_dropout).value(), style);
}

void show_stack(const example::Input& input) {
    const Size length = input.x.rows();
    const Sentences sentence{Ids(length)};  // only its length matters here
    const PositionalEncoding positions(length, example::d_model);
    const Encoder encoder(Parameters(), {.d_model = example::d_model, .heads = 2, .d_ff = 16}, 6);
    Dropout no_dropout;
    const Tensor x = positions(input.x, sentence.positions());
    const Tensor memory = encoder(x, one_sentence(length, length), no_dropout);

    print_heading("A stack of six");
    print_matrix("The memory, from untrained layers", memory.value(), {.rows = input.words});
}

void show_worked_layer(const std::string& name, const std::string& title) {
    const example::WorkedLayer worked = example::load_worked_layer(name);
    AttentionLog log;
    Scope scope = one_sentence(rows(worked.input), rows(worked.input));
    scope.log = &log;
    Dropout no_dropout;
    const Tensor y = worked.layer(Tensor(worked.input), scope, no_dropout);

    print_heading(title);
    for (Size head = 0; head < log.front().size(); ++head) {
        print_matrix(fmt::format("Attention weights of head {}", head), log.front()[head]);
    }
    print_matrix("Output", y.value());
}

void show_parameters() {
    const Parameters parameters;
    const EncoderLayer layer(parameters, LayerShape{});
    print_heading("One layer at the paper's size");
    example::print_parameter_table(parameters);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 9: an encoder layer step by step, and a stack of six.");
    app.footer("Example: ch09 Thinking Machines Learn");
    example::InputOptions options(app);
    return run_program(app, argc, argv, [&] {
        const example::Input input = options.read();
        show_hand_layer(input);
        show_stack(input);
        show_parameters();
        show_worked_layer("single_head", "The published layer with one head");
        show_worked_layer("multi_head", "The published layer with two heads");
    });
}
