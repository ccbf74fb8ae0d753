#include "31-looking-inside/induction.hpp"

#include "clearhead/report/print.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "common/experiment.hpp"
#include "common/tables.hpp"

namespace clearhead::ch31 {
namespace {

constexpr Size text_count = 8;
constexpr Size text_period = 25;
constexpr Size control_draws = 5;

Real copying_loss(const Model& model, const Passage& texts, const Labels& without) {
    const auto silence = knock_out(model, without);
    return loss_in_copy(losses_of(model, texts), texts.target.packing(), 1);
}

/// Knocks out more and more of the best heads, and as many others.
Canvas show_confirmation(const Model& model, const Passage& texts, const HeadScores& found,
                         Random& random) {
    const Matrix losses = losses_of(model, texts);
    const double whole = loss_in_copy(losses, texts.target.packing(), 1);
    fmt::print("\nThe loss is {:.2f} in the first copy, and {:.2f} in the second. Without heads:\n",
               loss_in_copy(losses, texts.target.packing(), 0), whole);
    Series best{"the highest scores", {0}, {whole}};
    Series control{"other heads, mean of the draws", {0}, {whole}};
    example::Table table{{"heads", "the highest", fmt::format("others, {} draws", control_draws)}};
    for (Size count = 1; count <= 16 && 2 * count <= found.heads.size(); count *= 2) {
        const Labels chosen = found.best(count);
        std::vector<double> draws(control_draws);
        for (double& loss : draws) {
            loss = copying_loss(model, texts, other_heads(found.heads, chosen, random));
        }
        best.x.push_back(count);
        best.y.push_back(copying_loss(model, texts, chosen));
        control.y.push_back(example::over_seeds(draws).mean);
        table.push_back({std::to_string(count), format_number(best.y.back(), 2),
                         example::spread_text(draws, 2)});
    }
    control.x = best.x;
    print_table(table);
    return draw(LinePlot{.title = "The loss in the second copy",
                         .x_label = "heads knocked out",
                         .y_label = "loss",
                         .series = {best, control},
                         .width = 420});
}

}  // namespace

Passage repeated_tokens(Size count, Size period, Size vocabulary, Random& random) {
    Passage texts;
    for (Size text = 0; text < count; ++text) {
        Ids ids(2 * period);
        for (Size i = 0; i < period; ++i) {
            ids[i] = ids[period + i] = random.below(vocabulary);
        }
        texts.target.add(ids);
    }
    return texts;
}

Real induction_score(const Matrix& weights) {
    const Size period = rows(weights) / 2;
    Real total = 0;
    for (Size i = period + 1; i < 2 * period; ++i) {  // row 0 is the start token's
        total += weights(i, i - period + 1);
    }
    return total / (period - 1);
}

HeadScores induction_scores(const Model& model, const Passage& texts) {
    std::map<std::string, Real> totals;
    const Probe score(model.parameters(), "*.weights", [&](const ProbePoint& at) {
        totals[at.name] += induction_score(at.value.value());  // once for each text
        return at.value;
    });
    logits_of(model, texts);
    HeadScores found{head_names(model)};
    for (const std::string& head : found.heads) {
        found.scores.push_back(totals.at(head + ".weights") / texts.target.packing().size());
    }
    return found;
}

Real loss_in_copy(const Matrix& losses, const Packing& texts, Size copy) {
    Real total = 0;
    for (const Range text : texts) {
        const Size period = text.count / 2;
        const Range tokens{text.first + copy * period + 1, period - 1};
        total += row_sum(Block(losses).take_columns(tokens).copy()) / tokens.count;
    }
    return total / texts.size();
}

Canvas show_induction(const TextModel& model, Random& random) {
    const auto fresh_texts = [&] {
        return repeated_tokens(text_count, text_period, model.reader().size(), random);
    };
    const HeadScores found = induction_scores(model.model(), fresh_texts());
    example::Table table{{"head"}, {"score"}};
    for (const std::string& head : found.best(8)) {
        table[0].push_back(short_name(head));
        table[1].push_back(format_number(found.of(head), 2));
    }
    print_heading("Induction heads");
    print_table(table);
    // The heads are tested on other texts than those by which they were chosen.
    const Canvas curves = show_confirmation(model.model(), fresh_texts(), found, random);
    return panels({head_map("Induction scores", found, 1), curves}, 2);
}

}  // namespace clearhead::ch31
