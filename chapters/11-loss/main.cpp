// Chapter 11: cross-entropy, label smoothing and KL divergence.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "11-loss/confidence.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

struct Options {
    std::vector<Real> logits = {0, 1, 3, 0, 1};
    TokenId target = 2;
    Real epsilon = 0.1F;
    std::string figures;
};

Labels words() {
    return {"<pad>", "I", "am", "a", "student"};
}

Labels words_of(const Ids& ids) {
    Labels labels;
    for (const TokenId id : ids) {
        labels.push_back(words().at(id));
    }
    return labels;
}

void check(const Options& options) {
    require(options.logits.size() == words().size(), "give {} logits, one for each word, not {}",
            words().size(), options.logits.size());
    for (const Real logit : options.logits) {
        require(std::abs(logit) <= 1e6, "a logit must be from -1e6 to 1e6, not {}", logit);
    }
    require(options.target < words().size(), "the target must be from 0 to {}, not {}",
            words().size() - 1, options.target);
    target_shares({.epsilon = options.epsilon}, words().size());  // refuses a bad epsilon
}

void show_prediction(const Tensor& logits, TokenId target) {
    print_heading("One prediction");
    const MatrixStyle style{.columns = words()};
    print_matrix("Logits s", logits.value(), style);
    print_matrix("Probabilities p = softmax(s)", softmax_rows(logits.value()), style);
    print_matrix("log p", log_softmax_rows(logits.value()), style);
    fmt::print("\nThe right word is \"{}\", and the loss is {:.4f}\n", words().at(target),
               cross_entropy(logits, {target}).value()(0, 0));
}

void show_smoothing(const Tensor& logits, TokenId target, Real epsilon) {
    print_heading("Three targets");
    const Labels names = {"one-hot", "all", "others"};
    const std::vector<Smoothing> kinds = {
        {}, {epsilon, Spread::all}, {epsilon, Spread::others, true}};
    Matrix targets = unfilled(kinds.size(), logits.columns());
    Matrix losses = unfilled(kinds.size(), 2);
    for (Size i = 0; i < kinds.size(); ++i) {
        std::ranges::copy(smoothed_targets({target}, logits.columns(), kinds[i]).storage(),
                          row(targets, i).data());
        losses(i, 0) = cross_entropy(logits, {target}, kinds[i]).value()(0, 0);
        losses(i, 1) = kl_divergence(logits, {target}, kinds[i]).value()(0, 0);
    }
    print_matrix(fmt::format("Targets t, with epsilon {}", epsilon), targets,
                 {.rows = names, .columns = words()});
    print_matrix("Losses", losses, {.rows = names, .columns = {"cross-entropy", "KL"}});
}

/// The batch of The Annotated Transformer, whose third target is padding.
HeatMap smoothed_batch(Spread spread) {
    const Ids targets = {2, 1, 0, 3, 3};
    return {.title = spread == Spread::all ? "Spread::all" : "Spread::others",
            .values = smoothed_targets(targets, words().size(), {0.4F, spread, true}),
            .rows = words_of(targets),
            .columns = words(),
            .y_label = "right word",
            .numbers = true,
            .limit = 1};
}

void show_batch() {
    print_heading("A smoothed batch");
    const HeatMap batch = smoothed_batch(Spread::others);
    print_matrix("Targets [2, 1, 0, 3, 3], with epsilon 0.4 spread over the others", batch.values,
                 {.rows = batch.rows, .columns = batch.columns});
}

void show_confidence() {
    print_heading("The price of over-confidence");
    std::vector<Labels> table = {{"x", "p(right)", "KL, epsilon 0", "KL, epsilon 0.1"}};
    for (const Real x : {1.0F, 9.0F, 27.0F, 99.0F, 999.0F}) {
        // KL is never negative, but rounding can leave its 0 just below, to be printed as -0.0000.
        const Real smoothed = std::max<Real>(0, ch11::loss_at_odds(x, 0.1F));
        table.push_back({fmt::format("{:.0f}", x), fmt::format("{:.4f}", x / (x + 3)),
                         fmt::format("{:.4f}", ch11::loss_at_odds(x, 0)),
                         fmt::format("{:.4f}", smoothed)});
    }
    print_table(table);
}

Series confidence_curve(const std::string& name, Real epsilon) {
    Series curve{.name = name};
    for (int x = 1; x <= 200; ++x) {
        curve.x.push_back(x);
        curve.y.push_back(std::max<Real>(0, ch11::loss_at_odds(static_cast<Real>(x), epsilon)));
    }
    return curve;
}

void write_figures(const Path& folder) {
    const std::vector<Canvas> batches = {draw(smoothed_batch(Spread::all)),
                                         draw(smoothed_batch(Spread::others))};
    write_file(folder / "targets.svg", panels(batches, 2, "Smoothed targets, ε = 0.4").svg());
    write_file(folder / "confidence.svg",
               to_svg(LinePlot{.title = "The loss of predicting [0, x, 1, 1, 1] / (x + 3)",
                               .x_label = "x: how many times likelier the right word is",
                               .y_label = "KL divergence",
                               .series = {confidence_curve("no smoothing", 0),
                                          confidence_curve("ε = 0.1", 0.1F)}}));
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 11: how wrong is a prediction?");
    app.add_option("--logits", options.logits, "Five scores, for <pad>, I, am, a and student")
        .delimiter(',');
    app.add_option("--target", options.target, "The right word, from 0 to 4");
    app.add_option("--epsilon", options.epsilon, "How much probability smoothing spreads out");
    app.add_option("--figures", options.figures, "Write the chapter's plots to this folder");
    app.footer("Example: ch11 --logits 0,1,3,0,1 --target 4 --epsilon 0.2");

    return run_program(app, argc, argv, [&] {
        check(options);
        Matrix scores = unfilled(1, options.logits.size());
        std::ranges::copy(options.logits, scores.data());
        const Tensor logits(scores);
        show_prediction(logits, options.target);
        show_smoothing(logits, options.target, options.epsilon);
        show_batch();
        show_confidence();
        if (!options.figures.empty()) {
            write_figures(options.figures);
        }
    });
}
