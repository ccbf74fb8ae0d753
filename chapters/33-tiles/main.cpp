// Chapter 33: exact attention, a tile at a time.

#include <fmt/format.h>

#include <string>

#include "22-performer/cost.hpp"
#include "33-tiles/by_hand.hpp"
#include "clearhead/layers/performer.hpp"
#include "clearhead/ops/tiled_attention.hpp"
#include "common/numbers.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_costs(const example::Experiment& experiment, Size longest) {
    const AttentionMechanism estimate = performer(ch22::feature_count, ch22::head_width);
    ch22::compare_costs(experiment, longest,
                        {{"plain", packed_attention, Mask::none()},
                         {"plain causal", packed_attention, Mask::causal()},
                         {"tiles", tiled_attention, Mask::none()},
                         {"tiles causal", tiled_attention, Mask::causal()},
                         {"Performer", estimate, Mask::none()}});
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 33: exact attention, a tile at a time.");
    example::Experiment experiment;
    std::string scores = "14 12";
    Size longest = 2048;
    app.add_option("--scores", scores, "The two scores of the worked example").show_default();
    app.add_flag("--by-hand", experiment.by_hand, "Show only that, and measure nothing");
    app.add_option("--longest", longest, "The most tokens to measure; 16384 needs 2.2 GB")
        .within(256, 16'384)
        .show_default();
    app.add_option("--out,--figures", experiment.out,
                   "Write the tables and plots into this folder");
    app.footer("Examples: ch33 --by-hand --scores \"1000 998\"\n          ch33 --longest 8192");
    return run_program(app, argc, argv, [&] {
        const Matrix two = example::parse_matrix(scores, "--scores");
        require_shape(two, 1, 2, "--scores");
        ch33::show_by_hand(two);
        if (!experiment.by_hand) {
            show_costs(experiment, longest);
        }
    });
}
