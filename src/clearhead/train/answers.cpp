#include "clearhead/train/answers.hpp"

#include "clearhead/decode/groups.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

AnswerPlaces answer_places(const Transcripts& transcripts) {
    AnswerPlaces places;
    for (const auto& [ids, learned] : transcripts) {
        const Size first_row = places.inputs.ids().size();
        Ids answer;
        Size last = 0;
        for (Size i = 1; i < ids.size(); ++i) {
            if (learned[i]) {
                places.rows.push_back({first_row + i - 1, 1});  // the token before predicts it
                answer.push_back(ids[i]);
                last = i;
            }
        }
        require(!answer.empty(), "a transcript has no token to learn");
        places.inputs.add(items_in(ids, {0, last}));
        places.answers.add(answer);
    }
    return places;
}

Tensor answer_logits(const SingleStack& model, const AnswerPlaces& places, const Noise& noise) {
    const Tensor states = model.stack.states(places.inputs, Mask::causal(), noise);
    return model.stack.outputs(mean_rows(states, places.rows));
}

Tensor masked_loss(const SingleStack& model, const Transcripts& all, const Share& share) {
    const AnswerPlaces places = answer_places(items_at(all, share.indices));
    const Tensor logits = answer_logits(model, places, share.noise);
    return share.loss(logits, places.answers.ids(), share.smoothing, share.divisor);
}

Tensor answer_log_probabilities(const SingleStack& model, const Transcripts& transcripts) {
    const AnswerPlaces places = answer_places(transcripts);
    return log_probabilities(answer_logits(model, places), places.answers);
}

Matrix measure_answers(const SingleStack& model, const Transcripts& transcripts, Size threads) {
    std::vector<Size> lengths;
    for (const Transcript& transcript : transcripts) {
        lengths.push_back(transcript.ids.size());
    }
    return in_groups(lengths, threads, [&](Range some) {
        return answer_log_probabilities(model, items_in(transcripts, some)).release();
    });
}

}  // namespace clearhead
