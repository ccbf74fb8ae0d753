#include "26-speed/measure.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "26-speed/alternatives.hpp"
#include "26-speed/counts.hpp"
#include "26-speed/trials.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/svg.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "common/timing.hpp"

namespace clearhead::ch26 {

namespace {

constexpr Size micro_batch = 512;  // tokens
constexpr Size whole_batch = 2048;

std::string whole(double number) {
    return fmt::format("{:.0f}", number);
}

Trial try_tiny(Size threads, Size micro_batch_tokens, bool keep_memory = true) {
    Recipe recipe = preset("tiny");
    recipe.training.threads = threads;
    recipe.training.micro_batch_tokens = micro_batch_tokens;
    return example::in_own_process([&] {
        if (keep_memory) {
            keep_freed_memory();
        }
        return time_training(recipe, 3);
    });
}

using Trials = std::map<Size, Trial>;

/// Returns a trial for each size of micro-batch.
Trials measure_micro_batches() {
    print_heading("Micro-batches");
    Trials trials;
    std::vector<Labels> table{{"tokens at once", "tokens/s", "peak MB"}};
    for (const Size tokens : {Size{32}, Size{128}, micro_batch, whole_batch}) {
        const Trial trial = try_tiny(1, tokens);
        table.push_back(
            {std::to_string(tokens), whole(trial.tokens_per_second), whole(trial.megabytes)});
        trials[tokens] = trial;
    }
    print_table(table);
    return trials;
}

Gain measure_memory(const Trials& kept) {
    print_heading("Freed memory");
    Trials returned;
    std::vector<Labels> table{{"tokens at once", "malloc", "tokens/s", "page faults a step"}};
    for (const Size tokens : {micro_batch, whole_batch}) {
        const auto add = [&](const std::string& policy, const Trial& trial) {
            table.push_back({std::to_string(tokens), policy, whole(trial.tokens_per_second),
                             whole(trial.faults)});
        };
        returned[tokens] = try_tiny(1, tokens, false);
        add("as it comes", returned[tokens]);
        add("keeps memory", kept.at(tokens));
    }
    print_table(table);
    return {"Keeping freed memory",
            kept.at(whole_batch).tokens_per_second / returned[whole_batch].tokens_per_second, true};
}

Gain measure_threads(const Trial& alone) {
    print_heading("Threads and the peak");
    const Size cores = thread_count(0);
    const Trial together = cores == 1 ? alone : try_tiny(cores, micro_batch);
    const Flops pair = count_flops(preset("tiny").model, sentence_length, sentence_length);
    const double per_token = static_cast<double>(pair.total()) / sentence_length;

    std::vector<Labels> table{{"threads", "tokens/s", "GFLOP/s", "peak GFLOP/s", "% of peak"}};
    for (const auto& [threads, trial] : Trials{{1, alone}, {cores, together}}) {
        const double gflops = trial.tokens_per_second * per_token / 1e9;
        const double peak = example::peak_gflops(threads);
        table.push_back({std::to_string(threads), whole(trial.tokens_per_second), whole(gflops),
                         whole(peak), whole(100 * gflops / peak)});
    }
    print_table(table);
    return {fmt::format("All cores ({}), not one", cores),
            together.tokens_per_second / alone.tokens_per_second, true};
}

/// GFLOP/s of a micro-batch times a feed-forward network's first matrix.
double piece_gflops(const LayerShape& shape, Size at_once, Size rounds) {
    const Matrix x = filled(micro_batch, shape.d_model, 0.01F);
    const Matrix w = filled(shape.d_model, shape.d_ff, 0.01F);
    const double seconds = example::best_seconds(rounds, [&] { product_in_pieces(x, w, at_once); });
    return static_cast<double>(2 * micro_batch * shape.d_model * shape.d_ff) / seconds / 1e9;
}

Gain measure_pieces() {
    print_heading("Rows in one product");
    std::vector<Labels> table{{"rows at once", "products", "tiny, GFLOP/s", "base, GFLOP/s"}};
    std::map<Size, double> tiny;
    for (const Size at_once : {Size{1}, Size{32}, micro_batch}) {
        tiny[at_once] = piece_gflops(preset("tiny").model.layer, at_once, 100);
        const double base = piece_gflops(preset("base").model.layer, at_once, 4);
        table.push_back({std::to_string(at_once), std::to_string(micro_batch / at_once),
                         whole(tiny[at_once]), whole(base)});
    }
    print_table(table);
    return {"All tokens in one product", tiny[micro_batch] / tiny[1]};
}

struct Way {
    std::string name;
    std::function<void()> work;
};

/// Prints each way's time, and returns how many times as fast the last is as the first.
double contest(const std::vector<Way>& ways) {
    std::vector<Labels> table{{"method", "milliseconds"}};
    std::vector<double> seconds;
    for (const Way& way : ways) {
        seconds.push_back(example::best_seconds(10, way.work));
        table.push_back({way.name, fmt::format("{:.1f}", 1000 * seconds.back())});
    }
    print_table(table);
    return seconds.front() / seconds.back();
}

Gain measure_softmax(const Matrix& scores) {
    print_heading(fmt::format("Softmax of {} scores", shape_text(scores)));
    return {"Softmax row by row",
            contest({{"broadcasting", [&] { softmax_by_broadcasting(scores); }},
                     {"four sweeps", [&] { softmax_in_sweeps(scores); }},
                     {"row by row", [&] { softmax_rows(scores); }}})};
}

Gain measure_loss(const Tensor& logits) {
    print_heading(fmt::format("Loss and gradient of {} logits", shape_text(logits.value())));
    const Ids targets(logits.rows(), end_id);
    const Smoothing smoothing{0.1F};
    return {"The fused loss",
            contest({{"separate", [&] { separate_loss(logits, targets, smoothing); }},
                     {"fused", [&] { fused_loss(logits, targets, smoothing); }}})};
}

}  // namespace

std::vector<Gain> measure() {
    const Trials trials = measure_micro_batches();
    const Gain memory = measure_memory(trials);
    const Gain threads = measure_threads(trials.at(micro_batch));  // no trial may follow threads

    keep_freed_memory();
    Random random(26);
    const Tensor logits(random_normal(micro_batch, preset("tiny").model.vocabulary, 1, random));
    return {measure_pieces(), measure_softmax(logits.value()), measure_loss(logits), memory,
            threads};
}

std::string gains_chart(const std::vector<Gain>& gains) {
    constexpr double left = 200;
    constexpr double top = 76;
    constexpr double pitch = 32;
    const double bottom = top + pitch * static_cast<double>(gains.size());
    const double largest = std::ranges::max(gains, {}, &Gain::factor).factor;
    const double unit = 290 / std::max(largest, 1.0);
    const std::string title = "How many times as fast each choice is";

    Canvas canvas(560, bottom + 36, title);
    canvas.text({20, 26}, title, {.size = 15, .bold = true});
    canvas.text({20, 52}, "one operation alone", {.size = 14, .colour = palette::blue});
    canvas.text({left, 52}, "a whole training step", {.size = 14, .colour = palette::orange});
    double y = top + pitch / 2;
    for (const Gain& gain : gains) {
        const double length = unit * gain.factor;
        canvas.text({left - 10, y}, gain.choice, {.size = 14, .anchor = Anchor::end});
        canvas.rect({left, y - 10}, length, 20,
                    {.fill = gain.whole_step ? palette::orange : palette::blue, .radius = 3});
        canvas.text({left + std::max(length, unit) + 8, y}, fmt::format("{:.2f}×", gain.factor),
                    {.size = 14});
        y += pitch;
    }
    canvas.line({left + unit, top}, {left + unit, bottom + 4}, {.width = 1, .dashed = true});
    canvas.text({left + unit, bottom + 16}, "no gain",
                {.anchor = Anchor::middle, .colour = palette::muted});
    return canvas.svg();
}

}  // namespace clearhead::ch26
