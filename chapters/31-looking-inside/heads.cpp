#include "31-looking-inside/heads.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/ops/scale.hpp"
#include "clearhead/report/print.hpp"
#include "common/tables.hpp"

namespace clearhead::ch31 {
namespace {

Real mean_loss(const Model& model, const Passage& passage) {
    return row_sum(losses_of(model, passage)) / passage.target.ids().size();
}

}  // namespace

Labels HeadScores::best(Size count) const {
    Labels chosen;
    for (const Size i : likeliest(scores, count)) {
        chosen.push_back(heads[i]);
    }
    return chosen;
}

Real HeadScores::of(const std::string& head) const {
    return scores.at(std::ranges::find(heads, head) - heads.begin());
}

Labels head_names(const Model& model, const std::string& start) {
    Labels names = activation_names(model.parameters(), start + "*.head.*.output");
    for (std::string& name : names) {
        name.erase(name.rfind('.'));
    }
    return names;
}

std::string short_name(std::string name) {
    const bool is_single = name.starts_with("stack.");
    for (const std::string part : {"stack.", "_attention", ".head", is_single ? ".self" : ""}) {
        if (const Size at = name.find(part); at != name.npos) {
            name.erase(at, part.size());
        }
    }
    return name;
}

Labels other_heads(Labels all, const Labels& chosen, Random& random) {
    std::erase_if(all, [&](const std::string& head) { return std::ranges::count(chosen, head); });
    require(all.size() >= chosen.size(), "this model has too few heads for a control");
    random.shuffle(all);
    all.resize(chosen.size());
    return all;
}

std::list<Probe> knock_out(const Model& model, const Labels& heads) {
    std::list<Probe> probes;  // a list, because a probe cannot be moved
    for (const std::string& head : heads) {
        probes.emplace_back(model.parameters(), head + ".output",
                            [](const ProbePoint& at) { return scaled(at.value, 0); });
    }
    return probes;
}

HeadScores knock_out_each(const Model& model, const Passage& passage) {
    const Real whole = mean_loss(model, passage);
    HeadScores rise{head_names(model)};
    for (const std::string& head : rise.heads) {
        const auto silence = knock_out(model, {head});
        rise.scores.push_back(mean_loss(model, passage) - whole);
    }
    return rise;
}

Canvas head_map(const std::string& title, const HeadScores& found, double limit) {
    HeatMap map{.title = title, .x_label = "head", .y_label = "layer", .limit = limit};
    for (const std::string& head : found.heads) {
        if (head.ends_with(".head.0")) {
            map.rows.push_back(short_name(head.substr(0, head.rfind('.'))));
        }
    }
    map.values = unfilled(map.rows.size(), found.heads.size() / map.rows.size());
    std::ranges::copy(found.scores, map.values.data());
    return draw(map);
}

Canvas show_knock_outs(const Model& model, const Passage& passage) {
    const HeadScores rise = knock_out_each(model, passage);
    example::Table table{{"head"}, {"rise"}};
    for (const std::string& head : rise.best(4)) {
        table[0].push_back(short_name(head));
        table[1].push_back(format_number(rise.of(head), 3));
    }
    std::vector<Real> sorted = rise.scores;
    std::ranges::sort(sorted);
    print_heading("Knocking out each head");
    fmt::print("\nWith all {} heads, the mean loss of {} tokens is {:.3f}. Without one:\n",
               sorted.size(), passage.target.ids().size(), mean_loss(model, passage));
    print_table(table);
    fmt::print("\nThe median rise is {}, and the lowest {}.\n",
               format_number(sorted[sorted.size() / 2], 3), format_number(sorted[0], 3));
    const double largest = std::max(sorted.back(), -sorted.front());
    return head_map("The rise in loss without each head", rise, std::ceil(100 * largest) / 100);
}

}  // namespace clearhead::ch31
