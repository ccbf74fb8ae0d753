#include "31-looking-inside/induction.hpp"

#include "clearhead/decode/sampling.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "common/experiment.hpp"

namespace clearhead::ch31 {

Real induction_score(const Matrix& weights) {
    const Size n = rows(weights) / 2;
    Real total = 0;
    for (Size i = n + 1; i < 2 * n; ++i) {  // row 0 is the start token's
        total += weights(i, i - n + 1);
    }
    return total / (n - 1);
}

Real loss_in_copy(const Matrix& losses, const Packing& texts, Size copy) {
    Real total = 0;
    for (const Range text : texts) {
        const Size n = text.count / 2;
        const Range tokens{text.first + copy * n + 1, n - 1};
        total += row_sum(Block(losses).take_columns(tokens).copy()) / tokens.count;
    }
    return total / texts.size();
}

namespace {

/// Eight texts, each of 25 random tokens and then the same again.
std::vector<Ids> repeated_tokens(Size vocabulary, Random& random) {
    std::vector<Ids> texts(8, Ids(50));
    for (Ids& text : texts) {
        for (Size i = 0; i < 25; ++i) {
            text[i] = text[25 + i] = random.below(vocabulary);
        }
    }
    return texts;
}

/// Knocks out more and more of the first heads in `ranked`, and as a control, as many of the rest.
void show_knock_outs(const Model& model, const Sentences& texts, const Labels& ranked,
                     Random& random) {
    const auto loss = [&](const Labels& without, Size copy) {
        const auto silence = knock_out(model, without);
        return loss_in_copy(losses_of(model, {.target = texts}), texts.packing(), copy);
    };
    fmt::print("\nThe loss is {:.2f} in the first copy, and {:.2f} in the second. Without heads:\n",
               loss({}, 0), loss({}, 1));
    std::vector<Labels> table{{"heads", "the highest", "others, 5 draws"}};
    for (Size count = 1; count <= 16 && 2 * count <= ranked.size(); count *= 2) {
        const Labels best(ranked.begin(), ranked.begin() + count);
        Labels rest(ranked.begin() + count, ranked.end());
        std::vector<double> draws(5);
        for (double& draw : draws) {
            random.shuffle(rest);
            draw = loss(Labels(rest.begin(), rest.begin() + count), 1);
        }
        table.push_back({std::to_string(count), format_number(loss(best, 1), 2),
                         example::spread_text(draws, 2)});
    }
    print_table(table);
}

}  // namespace

void show_induction(const TextModel& model) {
    require(model.architecture() == Architecture::decoder_only,
            "'induction' needs a decoder-only model: --model \"$(./run model gpt2)\"");
    Random random(1);
    const Labels heads = head_names(model.model());
    const std::vector<Ids> texts = repeated_tokens(model.reader().size(), random);
    std::vector<Real> scores(heads.size());
    for (const Ids& text : texts) {
        const Activations maps = watch(model.model(), {.target = text}, "*.weights");
        for (Size h = 0; h < heads.size(); ++h) {
            scores[h] += induction_score(maps.at(heads[h] + ".weights")) / texts.size();
        }
    }
    Labels ranked;
    std::vector<Labels> table{{"head", "score"}};
    for (const Size h : likeliest(scores, heads.size())) {
        ranked.push_back(heads[h]);
        table.push_back({short_name(heads[h]), format_number(scores[h], 2)});
    }
    table.resize(std::min<Size>(table.size(), 9));  // the header, and the best eight
    print_heading("Induction heads");
    print_table(table);
    // The heads are tested on other texts than those by which they were chosen.
    const Sentences fresh(repeated_tokens(model.reader().size(), random));
    show_knock_outs(model.model(), fresh, ranked, random);
}

}  // namespace clearhead::ch31
