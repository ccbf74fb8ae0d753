#include "by_hand.hpp"

#include "clearhead/ops/pooling.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/train/answers.hpp"

namespace clearhead::ch36 {

Pass pass_with(const std::vector<bool>& learned) {
    const AnswerPlaces places = answer_places({{{0, 1, 2, 3, 4}, learned}});
    const Matrix p{{0.1, 0.1, 0.2, 0.5, 0.1},
                   {0.1, 0.2, 0.5, 0.1, 0.1},
                   {0.05, 0.5, 0.1, 0.25, 0.1},
                   {0.1, 0.2, 0.1, 0.1, 0.5}};
    const Tensor logits(xt::log(p));  // whose softmax is p
    const Ids& targets = places.answers.ids();
    Tape tape;
    const Tensor loss = tape.record([&] {
        return cross_entropy(mean_rows(logits, places.rows), targets, {},
                             static_cast<Real>(targets.size()));
    });
    tape.backward(loss);
    return {loss.value()(0, 0), tape.gradient(logits)};
}

void show_by_hand() {
    const Labels tokens{"<user>", "Hi", "<assistant>", "Hello", "<end>"};
    const Pass masked = pass_with({false, false, false, true, true});
    const Pass whole = pass_with({false, true, true, true, true});
    print_heading("The masked loss");
    print_table({{"learned", "loss"},
                 {"the answer", format_number(masked.loss, 4)},
                 {"every token", format_number(whole.loss, 4)}});
    print_heading("Its gradient");
    print_matrix("ds", masked.d_logits,
                 {.rows = {tokens.begin(), tokens.end() - 1}, .columns = tokens, .decimals = 3});
}

}  // namespace clearhead::ch36
