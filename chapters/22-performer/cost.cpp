#include "22-performer/cost.hpp"

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "22-performer/doubling_table.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/report/print.hpp"
#include "common/own_process.hpp"
#include "common/tables.hpp"
#include "common/timing.hpp"

namespace clearhead::ch22 {

namespace {

/// One head, forward and backward, on inputs that it makes itself.
example::Trial measure(const Method& method, Size length, Size seed) {
    Random random(seed);
    const auto input = [&] { return Tensor(random_normal(length, head_width, 0.5, random)); };
    const Tensor q = input();
    const Tensor k = input();
    const Tensor v = input();
    const Scope scope = one_sentence(length, length, method.mask);
    const auto pass = [&] {
        Tape tape;
        const Tensor z = tape.record([&] { return method.mechanism(q, k, v, 1, scope); });
        tape.backward(z, filled(length, head_width, 1));
    };
    const double before = peak_memory_mb();
    pass();
    const double megabytes = peak_memory_mb() - before;
    keep_freed_memory();  // as training does, so that the best round pays for no page faults
    return {.tokens_per_second = static_cast<double>(length) / example::best_seconds(5, pass),
            .megabytes = megabytes};
}

void show(const example::Experiment& experiment, const DoublingTable& table,
          const std::string& title, const std::string& unit, const std::string& file) {
    print_heading(title);
    fmt::print("\nOne head of width {}, forward and backward, {} features; in {}\n", head_width,
               feature_count, unit);
    print_table(table.lines());
    experiment.save(file + ".csv", example::csv(table.lines()));
    experiment.save(file + ".svg", to_svg(table.plot(title, unit)));
}

}  // namespace

void show_costs(const example::Experiment& experiment, Size longest) {
    const AttentionMechanism estimate = performer(feature_count, head_width, experiment.seed);
    compare_costs(experiment, longest,
                  {{"exact", packed_attention, Mask::none()},
                   {"exact causal", packed_attention, Mask::causal()},
                   {"Performer", estimate, Mask::none()},
                   {"Performer causal", estimate, Mask::causal()}});
}

void compare_costs(const example::Experiment& experiment, Size longest,
                   const std::vector<Method>& methods) {
    DoublingTable time{.what = "tokens", .sizes = doublings(256, longest), .decimals = 1};
    DoublingTable memory = time;
    for (const Method& method : methods) {
        std::map<Size, example::Trial> trials;
        time.add(method.name, [&](Size length) {
            trials[length] =
                example::in_own_process([&] { return measure(method, length, experiment.seed); });
            return 1000 * static_cast<double>(length) / trials[length].tokens_per_second;
        });
        memory.add(method.name, [&](Size length) { return trials[length].megabytes; });
    }
    show(experiment, time, "Time against length", "milliseconds", "time");
    show(experiment, memory, "Memory against length", "megabytes", "memory");
}

}  // namespace clearhead::ch22
