// Chapter 39: weights in fewer bits.
#include "clearhead/platform/packed_product.hpp"
#include "clearhead/report/print.hpp"
#include "common/numbers.hpp"
#include "costs.hpp"
#include "plain_loop.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

WeightBlock as_block(const Matrix& numbers, const char* flag) {
    require(numbers.size() <= block_size, "{} takes at most {} numbers", flag, block_size);
    WeightBlock block{};
    std::ranges::copy(numbers.storage(), block.begin());
    return block;
}

RoundedBlock show_rounding(const std::string& title, const Matrix& weights, Size bits) {
    const WeightBlock w = as_block(weights, "--weights");
    const RoundedBlock block = round_between(w, std::min(std::ranges::min(w), 0.0F),
                                             std::max(std::ranges::max(w), 0.0F), bits);
    Matrix table = unfilled(3, weights.size());
    for (Size i = 0; i < weights.size(); ++i) {
        table(0, i) = w[i];
        table(1, i) = static_cast<Real>(block.q[i]);
        table(2, i) = block.scale * (table(1, i) - block.zero);
    }
    print_heading(title);
    print_matrix(fmt::format("scale {:g}, zero {:g}", block.scale, block.zero), table,
                 {.rows = {"w", "q", "rounded"}, .decimals = 3});
    return block;
}

void show_by_hand(const Matrix& weights, const Matrix& x, Size bits) {
    require(x.size() == weights.size(), "--x and --weights must be equally long");
    const RoundedBlock block = show_rounding("Rounding a block", weights, bits);
    print_heading("The dot product");
    print_table({{"exact", "rounded"},
                 {format_number(row_dot(weights, x), 3),
                  format_number(ch39::block_product(block, as_block(x, "--x")), 3)}});
    show_rounding("With an outlier", {{-0.5, 0.2, 14.5, 0.7}}, bits);
    print_heading("This build");
    fmt::print("\nIts kernels use {}.\n", detail::vector_instructions());
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 39: weights in fewer bits.");
    std::string weights = "-0.5 0.2 1.375 0.7";
    std::string x = "1 -0.5 0 2";
    Size bits = 4;
    bool by_hand = false;
    std::string model;
    std::string text;
    Size threads = 0;
    app.add_option("--weights", weights, "A block to round").show_default();
    app.add_option("--x", x, "The inputs that it multiplies").show_default();
    app.add_option("--bits", bits, "For the worked example").within(2, 8).show_default();
    app.add_flag("--by-hand", by_hand, "Show only the worked example");
    const Option folder =
        app.add_option("--model", model, "A language model to round").existing_folder();
    folder.needs(
        app.add_option("--text", text, "A text to compare its predictions on").needs(folder));
    app.add_option("--threads", threads, "Threads; 0 for all cores").within(0, 1024);
    app.footer("Example: ch39 --model \"$(./run model smollm)\" --text LICENSE");
    return run_program(app, argc, argv, [&] {
        if (!model.empty()) {
            ch39::show_language_model(model, text, threads);
            return;
        }
        show_by_hand(example::parse_matrix(weights, "--weights"), example::parse_matrix(x, "--x"),
                     bits);
        if (!by_hand) {
            ch39::show_translator();
        }
    });
}
