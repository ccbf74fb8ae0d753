#include "clearhead/report/label_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clearhead/report/print.hpp"

namespace clearhead {
namespace {

std::string percent_right(double share) {
    return fmt::format("{:.1f}", 100 * share);
}

std::string accuracy_table(const Labels& labels, const Confusion& model,
                           const Confusion& baseline) {
    std::vector<Labels> table{{"label", "texts", "model", "word counts"}};
    for (Size c = 0; c < labels.size(); ++c) {
        if (model.actual(c) > 0) {
            table.push_back({labels[c], std::to_string(model.actual(c)),
                             percent_right(model.recall(c)), percent_right(baseline.recall(c))});
        }
    }
    const std::string total = std::to_string(model.total());
    table.push_back(
        {"(all)", total, percent_right(model.accuracy()), percent_right(baseline.accuracy())});
    table.push_back({"(balanced)", total, percent_right(model.balanced_accuracy()),
                     percent_right(baseline.balanced_accuracy())});
    return "Accuracy on held-out texts, in %\n\n" + format_table(table);
}

std::string confusion_table(const Labels& labels, const Confusion& model) {
    std::vector<Labels> table{{""}};
    for (Size right = 0; right < labels.size(); ++right) {
        table[0].push_back(labels[right]);
        table.push_back({labels[right]});
        for (Size guess = 0; guess < labels.size(); ++guess) {
            table.back().push_back(std::to_string(model.count(right, guess)));
        }
    }
    return "Confusion matrix: a row for each right label, a column for each guess\n\n" +
           format_table(table);
}

std::string largest_mistakes(const Labels& labels, const Confusion& model) {
    std::vector<std::array<Size, 3>> cells;  // count, right label, guess
    for (Size right = 0; right < labels.size(); ++right) {
        for (Size guess = 0; guess < labels.size(); ++guess) {
            if (right != guess && model.count(right, guess) > 0) {
                cells.push_back({model.count(right, guess), right, guess});
            }
        }
    }
    std::ranges::sort(cells, std::greater());
    cells.resize(std::min<Size>(cells.size(), 20));
    std::vector<Labels> table{{"right label", "guess", "texts"}};
    for (const auto& [count, right, guess] : cells) {
        table.push_back({labels[right], labels[guess], std::to_string(count)});
    }
    return "The largest mistakes in the confusion matrix\n\n" + format_table(table);
}

}  // namespace

std::string label_tables(const Labels& labels, const Confusion& model, const Confusion& baseline) {
    return accuracy_table(labels, model, baseline) + "\n" +
           (labels.size() <= 12 ? confusion_table : largest_mistakes)(labels, model);
}

}  // namespace clearhead
