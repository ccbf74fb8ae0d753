/// Chapter 6: every word goes through the same small network, alone.

#include "clearhead/ops/relu.hpp"
#include "clearhead/report/print.hpp"
#include "common/example.hpp"
#include "common/feed_forward.hpp"
#include "common/input.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_weights(const FeedForward& network, const Labels& units) {
    print_heading("The weights");
    print_matrix("W1", network.expand.weight.value(), {.columns = units});
    print_matrix("b1", network.expand.bias.value(), {.columns = units});
    print_matrix("W2", network.contract.weight.value(), {.rows = units});
    print_matrix("b2", network.contract.bias.value());
}

void show_steps(const FeedForward& network, const Labels& units, const example::Input& input) {
    const MatrixStyle narrow{.rows = input.words};
    const MatrixStyle wide{.rows = input.words, .columns = units};
    const Tensor expanded = network.expand(input.x);

    print_heading("Expand, cut, contract");
    print_matrix("X", input.x.value(), narrow);
    print_matrix("X W1 + b1", expanded.value(), wide);
    print_matrix("H = max(0, X W1 + b1)", relu(expanded).value(), wide);
    print_matrix("FFN(X) = H W2 + b2", network(input.x).value(), narrow);

    print_heading("Without the ReLU");
    print_matrix("(X W1 + b1) W2 + b2", network.contract(expanded).value(), narrow);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 6: the feed-forward network, step by step.");
    app.footer("Example: ch06 --x \"1 1 3 0\"");
    example::InputOptions options(app);
    return run_program(app, argc, argv, [&] {
        const example::Input input = options.read();
        const FeedForward network = example::feed_forward();
        const Labels units = example::numbered("h", example::d_ff);
        show_weights(network, units);
        show_steps(network, units, input);
    });
}
