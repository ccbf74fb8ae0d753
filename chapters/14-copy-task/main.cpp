// Chapter 14: the training loop and greedy decoding, on the copy task.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "14-copy-task/copy_task.hpp"
#include "14-copy-task/skipping_model.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/train/plan.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch14;

namespace {

struct Options {
    std::string letters = "cabbagefed";
    Size seed = 1;
    Size steps = 0;
    bool by_hand = false;
    std::string figures;
};

std::string percent(double share) {
    return fmt::format("{:.1f}%", 100 * share);
}

void show_teacher_forcing(example::TableModel& model, const Ids& target) {
    print_heading("Teacher forcing");
    const Ids input = shifted_right(target).ids();
    std::vector<Labels> table = {{"given", "right", "p(right)", "-log p", "guess"}};
    Ids guesses;
    double loss = 0;
    for (Size i = 0; i < target.size(); ++i) {
        const Matrix logits = model.extend({{0, input[i]}});
        const double cost = -log_softmax_rows(logits)(0, target[i]);
        loss += cost / static_cast<double>(target.size());
        guesses.push_back(row_argmax(logits));
        table.push_back({model.spell({input[i]}), model.spell({target[i]}),
                         format_number(softmax_rows(logits)(0, target[i]), 1),
                         format_number(cost, 4), model.spell({guesses.back()})});
    }
    print_table(table);
    fmt::print("\nLoss per token {:.4f}; tokens right: {}\n", loss,
               percent(accuracy({guesses}, {{target, target}}).tokens));
}

void show_by_hand() {
    example::TableModel model = skipping_model();
    const Ids target = read_letters("abcd");
    print_heading("A model in a table");
    model.print();
    show_teacher_forcing(model, target);

    print_heading("Free-running");
    const std::vector<Ids> outputs = greedy_search(model, {length});
    print_table({{"target", model.spell(target)}, {"greedy", model.spell(outputs.front())}});
    fmt::print("\nTokens right: {}\n", percent(accuracy(outputs, {{target, target}}).tokens));
}

Labels progress_row(const Transformer& model, const Examples& valid, const Metrics& metrics) {
    const Accuracy forced = accuracy(teacher_forced(model, valid), valid);
    const Accuracy free = accuracy(free_running(model, valid), valid);
    return {std::to_string(metrics.size()), format_number(recent(metrics, 10).loss, 4),
            percent(forced.tokens), percent(free.tokens), percent(free.sequences)};
}

Metrics show_training(Transformer& model, const TrainingData& data, const TrainingConfig& config) {
    print_heading("Training");
    fmt::print("\n{} parameters, {} training sequences, {} steps\n", model.parameters().count(),
               data.train.size(), BatchPlan(data.train, config).total_steps());
    std::vector<Labels> table = {
        {"step", "loss", "teacher-forced", "free-running", "whole copies"}};
    const auto watch = [&](const TrainingState& now) {
        const Size interval = now.step() <= 200 ? 25 : 200;  // most happens early
        if (now.step() == 1 || now.step() % interval == 0 || now.finished()) {
            table.push_back(progress_row(model, data.valid, now.metrics));
        }
        return false;
    };
    const TrainingState state = train(model, data, config, {.stop = watch, .quiet = true});
    print_table(table);
    return state.metrics;
}

void show_copies(const Transformer& model, const Examples& test, const Ids& own) {
    print_heading("Copying");
    fmt::print("\nOf {} fresh sequences, greedy decoding copies {} exactly\n", test.size(),
               percent(accuracy(free_running(model, test), test).sequences));
    print_table({{"source", spell(own)}, {"output", spell(free_running(model, {{own, own}})[0])}});
}

void run_chapter(const Options& options) {
    const Ids own = read_letters(options.letters);
    show_by_hand();
    if (options.by_hand) {
        return;
    }
    const CopyData data = copy_data(options.seed);
    TrainingConfig config = copy_training(options.seed);
    config.steps = options.steps;
    Transformer model(copy_model(), options.seed);
    const Metrics metrics = show_training(model, data.learning, config);
    show_copies(model, data.test, own);
    if (!options.figures.empty()) {
        write_file(Path(options.figures) / "loss.svg", curves_svg(metrics, "Learning to copy"));
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 14: a Transformer learns to copy its input.");
    app.add_option("letters", options.letters, "Letters from a to g for the trained model to copy");
    app.add_option("--seed", options.seed, "Decides the data, the first weights and the batches")
        .within(0, 1'000'000'000);
    app.add_option("--steps", options.steps, "Train for this many steps instead of three epochs")
        .within(1, 100'000);
    const Option figures =
        app.add_option("--figures", options.figures, "Write the loss curve here");
    app.add_flag("--by-hand", options.by_hand, "Show only the worked example, and train nothing")
        .excludes(figures);
    app.footer("Example: ch14 --seed 2 fadedbadge");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
