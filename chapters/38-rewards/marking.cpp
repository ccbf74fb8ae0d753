#include "marking.hpp"

namespace clearhead::ch38 {

Marks marks_of(const DecoderOnly& model, Size count) {
    Random random(mix(0, "test"));
    const std::vector<Ids> problems = grouped_problems(count, random, true);
    const std::vector<Ids> drawn = answers_to(model, problems, 1, 0);
    const auto all = static_cast<double>(problems.size());
    Marks marks;
    std::vector<Ids> distinct;
    for (Size first = 0; first < problems.size(); first += group_size) {
        double right = 0;
        for (Size i = first; i < first + group_size; ++i) {
            right += right_result(problems[i], drawn[i]);
            marks.working += result_of(drawn[i]) && drawn[i].size() == 9 ? 1 / all : 0;
            marks.blank += result_of(drawn[i]) ? 0 : 1 / all;
        }
        marks.sampled += right / all;
        marks.best_of_8 += right > 0 ? group_size / all : 0;
        distinct.push_back(problems[first]);
    }
    const std::vector<Ids> greedy = answers_to(model, distinct, 0, 0);
    for (Size i = 0; i < count; ++i) {
        marks.greedy += right_result(distinct[i], greedy[i]) / static_cast<double>(count);
    }
    marks.example = text_of(distinct.at(0)) + " " + text_of(greedy.at(0));
    return marks;
}

}  // namespace clearhead::ch38
