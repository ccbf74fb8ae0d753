// Chapter 13: initialisation, dropout, Adam, schedules, clipping and accumulation.

#include <string>
#include <utility>
#include <vector>

#include "13-optimiser/examples.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/clip.hpp"
#include "clearhead/train/gradients.hpp"
#include "clearhead/train/schedule.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_initialisation() {
    print_heading("Initialisation");
    constexpr Size depth = 6;
    const std::vector<double> gains = {0.5, 1, 2};
    Matrix sizes = unfilled(gains.size(), depth);
    Labels names;
    for (Size i = 0; i < gains.size(); ++i) {
        paste(sizes, ch13::signal_sizes(gains[i], depth), i, 0);
        names.push_back(fmt::format("{} x Xavier", gains[i]));
    }
    print_matrix("The size of a signal after each of six layers", sizes,
                 {.rows = names, .decimals = 2});
}

void show_dropout() {
    print_heading("Dropout");
    Dropout dropout({.dropout = 0.25F, .keys = {1}}, {{0, 4}});
    print_matrix("A matrix of threes after dropout of 0.25",
                 dropout(Tensor(filled(4, 12, 3))).value());
}

void show_adam() {
    print_heading("Two steps of Adam");
    const Parameters parameters;
    const Tensor w = parameters.add("w", filled(1, 3, 1));
    Adam adam(parameters, {.beta1 = 0.5, .beta2 = 0.5});
    for (const Matrix& g : {Matrix{{5, 5, 500}}, Matrix{{5, -1, -100}}}) {
        adam.step({g}, 0.3);
        Matrix state = unfilled(4, 3);
        paste(state, g, 0, 0);
        paste(state, adam.m[0], 1, 0);
        paste(state, adam.v[0], 2, 0);
        paste(state, w.value(), 3, 0);
        print_matrix(fmt::format("Step {}", adam.steps), state,
                     {.rows = {"g", "m", "v", "w"}, .columns = {"a", "b", "c"}, .decimals = 2});
    }
}

void show_schedule(Size d_model, Size warmup) {
    print_heading("Warm-up");
    const Schedule coursework = paper_schedule(512, 3000);
    fmt::print(
        "\nd_model 512 and warm-up 3000, at steps 909, 949, ..., 1789, in units of 1e-4:\n ");
    for (Size step = 909; step <= 1789; step += 40) {
        fmt::print(" {:.1f}", coursework(step) * 1e4);
    }
    fmt::print("\n\nd_model {} and warm-up {}:\n", d_model, warmup);
    const Schedule schedule = paper_schedule(d_model, warmup);
    std::vector<Labels> table = {{"step", "rate"}};
    for (const Size step : {Size{1}, (warmup + 1) / 2, warmup, 4 * warmup}) {
        table.push_back({std::to_string(step), fmt::format("{:.4e}", schedule(step))});
    }
    print_table(table);
}

void show_clipping() {
    print_heading("Clipping");
    Gradients gradients = {Matrix{{3, -4}}};
    const double length = clip_gradients(gradients, 1);
    print_matrix(fmt::format("[3, -4], of length {}, clipped to 1", length), gradients[0]);
}

void show_accumulation() {
    print_heading("One batch, split in four ways");
    const Transformer model = ch13::small_model();
    std::vector<Labels> table = {{"threads", "tokens at a time", "loss", "gradient length"}};
    for (const auto& [threads, tokens] : {std::pair<Size, Size>{1, 0}, {1, 5}, {2, 0}, {3, 5}}) {
        BatchResult result =
            batch_gradients(model, ch13::small_examples(), {0, 1, 2, 3, 4},
                            {.dropout = 0.1F, .threads = threads, .micro_batch_tokens = tokens});
        table.push_back({std::to_string(threads),
                         tokens == 0 ? "all" : fmt::format("about {}", tokens),
                         fmt::format("{:.4f}", result.loss),
                         fmt::format("{:.4f}", clip_gradients(result.gradients, 0))});
    }
    print_table(table);
}

void show_learning() {
    print_heading("Learning one batch");
    const Transformer model = ch13::small_model();
    const Examples examples = ch13::small_examples();
    const Schedule schedule{.decay = Decay::linear, .peak = 0.01, .warmup = 10, .total = 100};
    const double before = validation_loss(model, examples);

    Adam adam(model.parameters());
    for (Size step = 1; step <= schedule.total; ++step) {
        BatchResult result = batch_gradients(model, examples, {0, 1, 2, 3, 4});
        clip_gradients(result.gradients, 1);
        adam.step(result.gradients, schedule(step));
    }
    fmt::print("\nThe loss is {:.1f} at first, and {:.1f} after {} steps.\n", before,
               validation_loss(model, examples), adam.steps);
}

Series rate_curve(const std::string& name, const Schedule& schedule, Size last) {
    Series curve{.name = name};
    for (Size step = 100; step <= last; step += 100) {
        curve.x.push_back(static_cast<double>(step));
        curve.y.push_back(schedule(step) * 1e4);
    }
    return curve;
}

void write_figures(const Path& folder) {
    constexpr Size last = 20000;
    const Schedule paper = paper_schedule(512, 4000);
    const Schedule linear{Decay::linear, paper.peak, paper.warmup, last};
    const Schedule cosine{Decay::cosine, paper.peak, paper.warmup, last};
    write_file(folder / "schedule.svg",
               to_svg(LinePlot{.title = "4,000 steps of warm-up, and three ways down",
                               .x_label = "step",
                               .y_label = "learning rate × 10,000",
                               .series = {rate_curve("the paper's", paper, last),
                                          rate_curve("linear", linear, last),
                                          rate_curve("cosine", cosine, last)}}));
}

}  // namespace

int main(int argc, char** argv) {
    int d_model = 512;
    int warmup = 4000;
    std::string figures;
    CommandLine app("Chapter 13: from gradients to better weights.");
    app.add_option("--d-model", d_model, "The model width for the paper's schedule");
    app.add_option("--warmup", warmup, "Its number of warm-up steps");
    app.add_option("--figures", figures, "Write the chapter's plot to this folder");
    app.footer("Example: ch13 --d-model 128 --warmup 400");

    return run_program(app, argc, argv, [&] {
        require(d_model > 0, "--d-model must be above 0, not {}", d_model);
        require(warmup > 0, "--warmup must be above 0, not {}", warmup);
        show_initialisation();
        show_dropout();
        show_adam();
        show_schedule(static_cast<Size>(d_model), static_cast<Size>(warmup));
        show_clipping();
        show_accumulation();
        show_learning();
        if (!figures.empty()) {
            write_figures(figures);
        }
    });
}
