// Chapter 36: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 36
// What you write stands in for its namesake in src/clearhead/train/answers.cpp, and may use all
// else that is there. The headers that hints name are under src/clearhead. To start again, delete
// this file.

#include "clearhead/decode/groups.hpp"
#include "clearhead/ops/log_probability.hpp"
#include "clearhead/ops/pooling.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/answers.hpp"

namespace clearhead {

AnswerPlaces answer_places(const Transcripts& transcripts) {
    // Exercise answer-places. Fill in an AnswerPlaces, which answers.hpp describes. Its `rows`
    // count through all the inputs together, and each is a Range of one row. Sentences::add appends
    // one transcript's tokens. Refuse a transcript with nothing to learn, with require(condition,
    // "message").
    fail("exercise answer-places is not started");
}

Tensor answer_logits(const SingleStack& model, const AnswerPlaces& places, const Noise& noise) {
    // Exercise masked-loss. Run the states of model.stack on the inputs, under the causal mask.
    // Pick the rows with mean_rows, and give only those to the stack's outputs.
    fail("exercise masked-loss is not started");
}

Tensor masked_loss(const SingleStack& model, const Transcripts& all, const Share& share) {
    // Exercise masked-loss. Take the share's transcripts with items_at. The share also has the
    // noise, the smoothing, the divisor, and in `loss` a function that is called as cross_entropy
    // is.
    fail("exercise masked-loss is not started");
}

}  // namespace clearhead
