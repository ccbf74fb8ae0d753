// Chapter 32: LoRA, which teaches a large model something new in a small file.

#include <fmt/format.h>

#include "32-lora/by_hand.hpp"
#include "32-lora/contest.hpp"
#include "clearhead/report/print.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_contest(const ch32::Contest& contest) {
    const example::Table costs = ch32::train_all(contest);
    print_heading("What each way costs");
    print_table(costs);
    print_heading("What each way learns and forgets");
    fmt::print("\nLoss per token, after {} steps\n", contest.steps);
    print_table(ch32::losses(contest));
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 32: LoRA, which teaches a large model something new in a small file.");
    ch32::Contest contest;
    const Option model =
        app.add_option("--model", contest.model, "A language model, to train in three ways")
            .existing_folder();
    const Option text = app.add_option("--text", contest.text, "What it learns").existing_file();
    model.needs(text);
    text.needs(model);
    app.add_option("--other", contest.others, "Texts on which to measure forgetting")
        .existing_file();
    app.add_option("--out", contest.runs, "Where the three runs go, in place of any earlier ones")
        .show_default();
    app.add_option("--steps", contest.steps, "For each way").within(1, 100'000).show_default();
    app.add_option("--rank", contest.rank, "Of the adapter").within(1, 1024).show_default();
    app.add_option("--rate", contest.rate, "The learning rate of the other two ways")
        .within(1e-9, 1.0)
        .show_default();
    app.footer("Example: ch32 --model \"$(./run model gpt2)\" --text book.txt --other LICENSE");
    return run_program(app, argc, argv, [&] {
        if (!contest.model.empty()) {
            show_contest(contest);
            return;
        }
        ch32::show_by_hand();
        print_heading("The rest");
        fmt::print("\nThe rest needs a language model and a text; see ./run chapter 32 --help\n");
    });
}
