// The teacher's checks of assignment 8: made-up inputs, against definitions and finite differences.
#include <cmath>

#include "../4-learning/gradients.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/preference_loss.hpp"
#include "transcripts.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

constexpr Size assistant_trials = 10;

Transcripts any_transcripts() {
    Transcripts all(any_size(1, 4));
    for (Transcript& transcript : all) {
        for (Size part = 0, parts = any_size(2, 5); part < parts; ++part) {
            Ids tokens(any_size(1, 3));
            std::ranges::generate(tokens, [] { return any_size(0, 11); });
            transcript.add(tokens, part % 2 == 1);
        }
    }
    return all;
}

/// −log σ(m) is the cross-entropy of the logits m and 0, when the first is right.
Matrix loss_of_margins(const Matrix& margins, Real divisor) {
    Matrix logits = zeros(rows(margins), 2);
    paste(logits, margins, 0, 0);
    return cross_entropy(Tensor(logits), Ids(rows(margins)), {}, divisor).value();
}

}  // namespace

CHECK_EXERCISE("answer-places", "transcripts with several answers") {
    for (Size trial = 0; trial < assistant_trials; ++trial) {
        const Transcripts all = any_transcripts();
        const AnswerPlaces places = answer_places(all);
        std::vector<Size> wanted;
        Sentences answers;
        Sentences read;
        for (const Transcript& own : all) {
            answers.add(example_of(own).target);
            Ids ids = own.ids;
            while (!own.learned[ids.size() - 1]) {
                ids.pop_back();
            }
            ids.pop_back();
            for (Size i = 0; i < ids.size(); ++i) {
                wanted.insert(wanted.end(), own.learned[i + 1] ? 1 : 0, read.ids().size() + i);
            }
            read.add(ids);
        }
        expect("The rows", first_rows(places), whole_numbers(wanted));
        expect("The inputs", whole_numbers(places.inputs.ids()), whole_numbers(read.ids()));
        expect("The answers", whole_numbers(places.answers.ids()), whole_numbers(answers.ids()));
        expect_that(places.inputs.packing() == read.packing() &&
                        places.answers.packing() == answers.packing(),
                    "Each transcript must be one sentence of the inputs, and one of the answers");
    }
}

CHECK_EXERCISE("masked-loss", "some of the transcripts, with smoothing, and its gradient") {
    for (Size trial = 0; trial < assistant_trials; ++trial) {
        const DecoderOnly model = small_decoder(any_size(1, 1000));
        const Transcripts all = any_transcripts();
        const Share share{.indices = {all.size() - 1, 0},
                          .divisor = static_cast<Real>(any_size(5, 20)),
                          .smoothing = {0.1F}};
        Matrix sum = zeros(1, 1);
        for (const Size index : share.indices) {
            const auto& [ids, learned] = all[index];
            const Matrix logits = model.predict(ids).value();
            for (Size i = 1; i < ids.size(); ++i) {
                const Tensor own(pick_rows(logits, {i - 1}));
                sum += (learned[i] ? 1 : 0) *
                       cross_entropy(own, {ids[i]}, share.smoothing, share.divisor).value();
            }
        }
        expect("The loss", masked_loss(model, all, share).value(), sum);
        expect_gradient(
            "A gain's gradient", [&] { return masked_loss(model, all, share); },
            model.parameters().find("stack.0.feed_forward_norm.gain"));
    }
}

CHECK_EXERCISE("preference-loss", "many pairs, against the cross-entropy of two classes") {
    for (Size trial = 0; trial < assistant_trials; ++trial) {
        const Size pairs = any_size(1, 5);
        const Matrix log_p = any_matrix(2 * pairs, 1, 3);
        const Matrix reference = any_matrix(2 * pairs, 1, 3);
        const Real beta = static_cast<Real>(any_size(1, 9)) / 10;
        const Matrix gains = xt::reshape_view(Matrix(log_p - reference), {pairs, Size{2}});
        const Matrix margins = product(gains, column({beta, -beta}));
        expect("The margins", preference_margins(log_p, reference, beta), margins);
        const Tensor x(log_p);
        const auto loss = [&] { return preference_loss(x, reference, beta, 7); };
        expect("The loss", loss().value(), loss_of_margins(margins, 7));
        Tape tape;
        tape.record(loss);
        expect_that(tape.size() == 1, "The loss must end with taped");
    }
}

CHECK_EXERCISE("preference-gradient", "any dy, and a gradient that is there already") {
    for (Size trial = 0; trial < assistant_trials; ++trial) {
        const Matrix margins = any_matrix(any_size(1, 4), 1, 2);
        const Tensor log_p(zeros(2 * rows(margins), 1));
        const Matrix dy = any_matrix(1, 1);
        Matrix wanted = any_matrix(log_p.rows(), 1);
        Tape tape;
        tape.add_gradient(log_p, wanted);
        for (Size i = 0; i < rows(wanted); ++i) {
            const Real wrong = (1 - std::tanh(margins(i / 2, 0) / 2)) / 2;  // σ(−m)
            wanted(i, 0) += (i % 2 == 0 ? -0.3F : 0.3F) * wrong * dy(0, 0);
        }
        preference_loss_backward(tape, dy, log_p, margins, 0.3F);
        expect("The gradient", tape.gradient(log_p), wanted);
    }
}

CHECK_EXERCISE("advantages", "groups of many sizes, and equal rewards that are not whole") {
    for (Size trial = 0; trial < assistant_trials; ++trial) {
        const Matrix rewards = any_matrix(1, any_size(3, 9), 5);
        const auto count = static_cast<Real>(rewards.size());
        const Matrix centred = rewards - row_sum(rewards) / count;
        expect("The advantages", advantages_of({rewards.begin(), rewards.end()}),
               centred / std::sqrt(row_dot(centred, centred) / count));
        expect("For equal rewards", advantages_of(std::vector<Real>(rewards.size(), rewards(0, 0))),
               zeros(1, rewards.size()));
    }
}

CHECK_EXERCISE("bug", "other numbers") {
    const Size length = any_size(2, 9);
    expect("How many tokens are learned",
           whole_numbers({learned_of(std::string(length, 'b')).size()}),
           whole_numbers({length + 1}));
    const Tensor logits(any_matrix(length, 3));
    const Tensor log_p = log_probabilities(logits, Ids(length, 1));
    expect("log p", log_p.value(), -cross_entropy(logits, Ids(length, 1), {}, 1).value());
    expect("The loss", reward_loss(log_p, {3}, 1).value(), -3 * log_p.value());
}
