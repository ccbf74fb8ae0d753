#include "31-looking-inside/pronoun.hpp"

#include <algorithm>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/scoring.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/masking.hpp"

namespace clearhead::ch31 {

std::list<Probe> patch(const Model& model, const Activations& donor, const Labels& heads,
                       Size token) {
    std::list<Probe> probes;
    for (const std::string& head : heads) {
        const Tensor theirs(pick_rows(donor.at(head + ".output"), {token}));
        probes.emplace_back(model.parameters(), head + ".output", [=](const ProbePoint& at) {
            return pasted_in(at.value, theirs, token, 0);
        });
    }
    return probes;
}

namespace {

const std::string story = "The animal didn't cross the street because it was too ";

/// Prints the five heads whose weights from "it" best follow the noun, and returns their names.
Labels show_links(const TextModel& model, Size it, Size animal, Size street) {
    const Ids tired = stack_input(model, story + "tired.");
    const Ids wide = stack_input(model, story + "wide.");
    const Activations tired_maps = watch(model.model(), {tired, tired}, "*.weights");
    const Activations wide_maps = watch(model.model(), {wide, wide}, "*.weights");
    const Labels heads = head_names(model.model());
    std::vector<Real> tracking;
    std::vector<Labels> lines;
    for (const std::string& head : heads) {
        const ConstRow t = row(tired_maps.at(head + ".weights"), it);
        const ConstRow w = row(wide_maps.at(head + ".weights"), it);
        tracking.push_back((t(animal) - w(animal) + w(street) - t(street)) / 2);
        lines.push_back({short_name(head)});
        for (const Real x : {t(animal), t(street), w(animal), w(street), tracking.back()}) {
            lines.back().push_back(format_number(x, 2));
        }
    }
    Labels best;
    std::vector<Labels> table{
        {"head", "tired: animal", "street", "wide: animal", "street", "tracking"}};
    for (const Size h : likeliest(tracking, 5)) {
        best.push_back(heads[h]);
        table.push_back(lines[h]);
    }
    print_heading("Links from it, encoder-only");
    print_table(table);
    return best;
}

}  // namespace

void show_pronoun(const TextModel& model) {
    require(model.architecture() == Architecture::encoder_only,
            "'it' needs a model that fills in blanks: --model \"$(./run model bert)\"");
    const Tokenizer& reader = model.reader();
    const Ids own = stack_input(model, story + "tired. The [MASK] was too tired.");
    const Ids other = stack_input(model, story + "wide. The [MASK] was too wide.");
    const auto place = [&](TokenId id) -> Size { return std::ranges::find(own, id) - own.begin(); };
    const TokenId animal = token_of(reader, "animal");
    const TokenId street = token_of(reader, "street");
    const Size it = place(token_of(reader, "it"));
    const Size blank = place(reader.conventions().mask.value_or(mask_id(reader.size())));
    require(blank < own.size() && own.size() == other.size(), "our question needs BERT's tokens");
    const Labels best = show_links(model, it, place(animal), place(street));

    const auto margin = [&](const Ids& text) {
        const Matrix logits = model.model().logits(text, text).release();
        return logits(blank, animal) - logits(blank, street);
    };
    const Real tired = margin(own);
    const Real wide = margin(other);
    require(tired != wide, "both adjectives get the same answer, so there is nothing to patch");
    const Activations donor = watch(model.model(), {other, other}, "*.head.*.output");
    const auto effect = [&](const Labels& heads, Size token) {
        const auto patches = patch(model.model(), donor, heads, token);
        return format_number(100 * (tired - margin(own)) / (tired - wide), 1);
    };
    const Labels all = head_names(model.model());
    print_heading("Patching, encoder-only");
    fmt::print("\nThe margin is {:.2f} for tired, and {:.2f} for wide.\n", tired, wide);
    print_table({{"heads patched", "at it, %", "at the blank, %"},
                 {"5 that track best", effect(best, it), effect(best, blank)},
                 {fmt::format("all {}", all.size()), effect(all, it), effect(all, blank)}});
}

}  // namespace clearhead::ch31
