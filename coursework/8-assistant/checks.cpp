// The checks of assignment 8. Most numbers are those worked by hand in chapters 36 to 38.
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/ops/preference_loss.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/train/answers.hpp"
#include "transcripts.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("answer-places", "three tokens of prompt, and two of answer") {
    const AnswerPlaces places =
        answer_places({{{4, 5, 6, 7, 3}, {false, false, false, true, true}}});
    expect("The rows", first_rows(places), numbers({2, 3}),
           {{numbers({3, 4}), "a token is predicted by the row before its own"}});
    expect("The answers", whole_numbers(places.answers.ids()), numbers({7, 3}));
    expect(
        "The inputs", whole_numbers(places.inputs.ids()), numbers({4, 5, 6, 7}),
        {{numbers({4, 5, 6, 7, 3}), "the last learned token predicts nothing, so leave it out"}});
}

CHECK_EXERCISE("answer-places", "two transcripts, of which the second has two answers") {
    const AnswerPlaces places = answer_places(
        {{{4, 5, 6}, {false, true, false}}, {{7, 8, 9, 10}, {false, true, false, true}}});
    expect("The rows", first_rows(places), numbers({0, 1, 3}),
           {{numbers({0, 0, 2}), "the second transcript's rows come after the first one's"}});
    expect_that(places.answers.packing() == Packing{{0, 1}, {1, 2}},
                "Each transcript must have one entry in `answers`");
    expect_refusal("A transcript with nothing to learn", [] {
        answer_places({{{4, 5}, {false, false}}});
    });
}

CHECK_EXERCISE("masked-loss", "against the logits of every token") {
    const DecoderOnly model = small_decoder(1);
    const Transcript transcript{{4, 5, 6, 7, 3}, {false, false, false, true, true}};
    const Ids read{4, 5, 6, 7};
    const Tensor wanted(pick_rows(model.predict(read).value(), {2, 3}));
    expect(
        "The logits", answer_logits(model, answer_places({transcript})).value(), wanted.value(),
        {{pick_rows(model.stack(read, Mask::none()).value(), {2, 3}), "the mask must be causal"}});
    const Matrix sum = cross_entropy(wanted, {7, 3}, {}, 1).value();
    expect("The loss", masked_loss(model, {{}, transcript}, {.indices = {1}, .divisor = 8}).value(),
           sum / 8,
           {{Matrix(sum / 2), "the divisor must be the share's, which counts the whole batch"}});
}

CHECK_EXERCISE("preference-loss", "the chapter's second and third pairs") {
    const Matrix log_p = column({-2, -3, -7, -14});
    const Matrix reference = column({-3, -2, -3, -2});
    expect("The margins", preference_margins(log_p, reference, 0.5), column({1, 4}),
           {{column({0.5, 3.5}), "the reference is not subtracted"},
            {column({2, 8}), "β is left out"},
            {column({-1, -4}), "chosen and rejected have changed places"}});
    expect(
        "The loss", preference_loss(Tensor(log_p), reference, 0.5, 2).value(), numbers({0.1657}),
        {{numbers({0.3314}), "the sum is not divided"}, {numbers({2.6657}), "this is −log σ(−m)"}});
    expect(
        "The loss of a margin of −200",
        preference_loss(Tensor(column({-200, 0})), column({0, 0}), 1, 1).value(), numbers({200}),
        {{numbers({infinity}), "exp overflows. For a negative m, take −m out of the logarithm"}});
}

CHECK_EXERCISE("preference-gradient", "the margins 0 and 1") {
    Tape tape;
    const Tensor log_p(column({-3, -2, -2, -3}));
    preference_loss_backward(tape, numbers({1}), log_p, column({0, 1}), 0.5);
    expect("The gradient", tape.gradient(log_p), column({-0.25, 0.25, -0.1345, 0.1345}),
           {{column({-0.25, 0.25, -0.3655, 0.3655}),
             "a pair with a larger margin must push less: use σ(−m)"},
            {column({0.25, -0.25, 0.1345, -0.1345}),
             "the loss must fall as the chosen answer gains"}});
}

CHECK_EXERCISE("advantages", "one success among four, and a group with none") {
    expect(
        "The advantages", advantages_of({1, 0, 0, 0}), numbers({1.7321, -0.5774, -0.5774, -0.5774}),
        {{numbers({1.5, -0.5, -0.5, -0.5}), "the variance divides by one fewer than the count"},
         {numbers({0.75, -0.25, -0.25, -0.25}), "they are not divided by the standard deviation"},
         {numbers({4, -1.3333, -1.3333, -1.3333}), "they are divided by the variance"}});
    expect("For equal rewards", advantages_of({0, 0}), numbers({0, 0}),
           {{numbers({not_a_number, not_a_number}), "0 is divided by 0"}});
}

CHECK_EXERCISE("bug", "what is learned of a turn, an answer's log-probability, and a reward") {
    expect("The learned tokens", whole_numbers(learned_of("a")), whole_numbers({4 + 'a', end_id}));
    expect("log p", log_probabilities(Tensor(zeros(3, 2)), Ids{0, 1, 0}).value(),
           numbers({-2.0794}));
    expect("The loss", reward_loss(Tensor(column({-1, -3})), {1, -1}, 2).value(), numbers({-1}));
}
