// Chapter 34: Muon's step, and the disagreement of two passes.

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "clearhead/ops/disagreement.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/train/muon.hpp"
#include "common/numbers.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

void show_rounds(const Matrix& gradient, Size rounds) {
    print_heading("Orthogonalising");
    print_matrix("The gradient", gradient);
    print_matrix("Divided by its length", orthogonalised(gradient, 0));
    print_matrix("After one round", orthogonalised(gradient, 1));
    if (rounds > 1) {
        print_matrix(fmt::format("After {} rounds", rounds), orthogonalised(gradient, rounds));
    }
}

void show_disagreement(const Matrix& two_passes) {
    const Tensor logits(two_passes);
    Tape tape;
    const Tensor loss = tape.record([&] { return disagreement(logits); });
    tape.backward(loss);
    const MatrixStyle style{.rows = {"p", "q"}};
    print_heading("Two passes");
    print_matrix("Their probabilities", softmax_rows(two_passes), style);
    print_matrix("The disagreement", loss.value());
    print_matrix("Its gradient, for the logits", tape.gradient(logits), style);
}

/// What becomes of a singular value: those of a diagonal matrix are its entries.
Series fate(Size rounds) {
    Series curve{.name = rounds == 1 ? "1 round" : fmt::format("{} rounds", rounds)};
    for (Size i = 0; i <= 200; ++i) {
        const Real s = static_cast<Real>(i * i) / (200 * 200);  // closer together near 0
        curve.x.push_back(s);
        curve.y.push_back(orthogonalised({{s, 0}, {0, std::sqrt(1 - s * s)}}, rounds)(0, 0));
    }
    return curve;
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 34: Muon's step, and the disagreement of two passes.");
    std::string gradient = "31 17; 17 31";
    std::string logits = "1.386294 0; 0 0";
    Size rounds = 4;
    std::string figures;
    app.add_option("--gradient", gradient, "A matrix to orthogonalise").show_default();
    app.add_option("--rounds", rounds, "How many rounds").within(1, 100).show_default();
    app.add_option("--logits", logits, "A row of logits for each of two passes").show_default();
    app.add_option("--figures", figures, "Write the plot into this folder");
    app.footer("Example: ch34 --gradient \"100 0; 0 1\" --rounds 5");
    return run_program(app, argc, argv, [&] {
        const Matrix g = example::parse_matrix(gradient, "--gradient");
        const Matrix two_passes = example::parse_matrix(logits, "--logits");
        require_shape(two_passes, 2, columns(two_passes), "--logits");
        show_rounds(g, rounds);
        show_disagreement(two_passes);
        if (!figures.empty()) {
            create_folder(figures);
            write_file(Path(figures) / "rounds.svg",
                       to_svg(LinePlot{.title = "What the rounds do to a singular value",
                                       .x_label = "before",
                                       .y_label = "after",
                                       .series = {fate(1), fate(2), fate(4)}}));
        }
    });
}
