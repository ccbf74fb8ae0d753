#include "33-tiles/by_hand.hpp"

#include <fmt/format.h>

#include "clearhead/report/print.hpp"
#include "common/example.hpp"

namespace clearhead::ch33 {
namespace {

void show_order(const char* title, const Matrix& scores, const std::vector<Size>& order) {
    const Matrix v = example::project(example::thinking_machines().x).v;
    const std::vector<Meeting> meetings = one_at_a_time(scores, v, order);
    std::vector<Labels> table{{"score", "shrink", "m", "l", "u1", "u2", "u3"}};
    for (const auto& [score, shrink, softmax, u] : meetings) {
        Labels& line = table.emplace_back();
        for (const Real x :
             {score, shrink, softmax.largest, softmax.total, u(0, 0), u(0, 1), u(0, 2)}) {
            line.push_back(format_number(x, 4));
        }
    }
    print_heading(title);
    print_table(table);

    const Meeting& last = meetings.back();
    Matrix weights = scores;
    last.softmax.weigh(row(weights, 0));
    print_matrix("z = u / l", last.sum * last.softmax.per_total());
    print_matrix("The weights, exp(s - m) / l", weights);
}

}  // namespace

std::vector<Meeting> one_at_a_time(const Matrix& scores, const Matrix& v,
                                   const std::vector<Size>& order) {
    std::vector<Meeting> meetings;
    RunningSoftmax softmax;
    Matrix sum = zeros(1, columns(v));
    for (const Size key : order) {
        Matrix share = filled(1, 1, scores(0, key));
        const Real shrink = softmax.take_in(row(share, 0));
        sum = shrink * sum + product(share, pick_rows(v, {key}));
        meetings.push_back({scores(0, key), shrink, softmax, sum});
    }
    return meetings;
}

void show_by_hand(const Matrix& scores) {
    show_order("Thinking, then Machines", scores, {0, 1});
    show_order("Machines, then Thinking", scores, {1, 0});
}

}  // namespace clearhead::ch33
