#include "24-family/blanks.hpp"

#include <cmath>

#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/masking.hpp"

namespace clearhead::ch24 {
namespace {

/// p(w). One is added to every count, so that no token is impossible.
double unigram(const example::Neighbours& seen, TokenId w) {
    return (seen.count[w] + 1.0) / (seen.tokens + seen.count.size());
}

/// p(w | a), with Witten-Bell smoothing.
double bigram(const example::Neighbours& seen, TokenId a, TokenId w) {
    const Size n = seen.followers[a].size();
    const double p = unigram(seen, w);
    return n == 0 ? p : (seen.together(a, w) + n * p) / (seen.followed[a] + n);
}

}  // namespace

Filler by_encoder(const EncoderOnly& encoder) {
    return [&encoder](const Blank& blank) {
        return pick_rows(encoder.classify(blank.sentence).value(), {blank.place});
    };
}

Filler by_decoder(const DecoderOnly& decoder) {
    return [&decoder](const Blank& blank) {
        Ids left = blank.sentence;
        left.resize(blank.place);  // only the words before the blank
        left.insert(left.begin(), start_id);
        return pick_rows(decoder.predict(left).value(), {blank.place});
    };
}

Filler by_counting(const example::Neighbours& seen, Size neighbours) {
    return [&seen, neighbours](const Blank& blank) {
        const TokenId left = blank.place == 0 ? start_id : blank.sentence[blank.place - 1];
        const TokenId right = blank.sentence[blank.place + 1];
        Matrix logits = unfilled(1, seen.count.size());
        for (TokenId w = 0; w < columns(logits); ++w) {
            const double from_left = neighbours >= 1 ? bigram(seen, left, w) : unigram(seen, w);
            const double from_right = neighbours == 2 ? bigram(seen, w, right) : 1;
            logits(0, w) = static_cast<Real>(std::log(from_left * from_right));
        }
        return logits;
    };
}

Marks mark_blanks(const Filler& filler, const std::vector<Ids>& sentences, Size tokens) {
    const Range ordinary{special_tokens, tokens - special_tokens};  // no other token is an answer
    Marks marks;
    Size words = 0;
    for (const Ids& sentence : sentences) {
        for (Size place = 0; place < sentence.size(); ++place) {
            if (sentence[place] < special_tokens || words++ % 3 != 0) {
                continue;
            }
            Blank blank{sentence, place};
            blank.sentence[place] = mask_id(tokens);  // no filler gets to see the answer
            const Matrix logits = filler(blank);
            const Matrix log_p = log_softmax_rows(Block(logits).take_columns(ordinary).copy());
            const Size right = sentence[place] - special_tokens;
            marks.accuracy += row_argmax(log_p) == right ? 1 : 0;
            marks.loss -= log_p(0, right);
            ++marks.blanks;
        }
    }
    require(marks.blanks > 0, "the text to mark has no word that the training text has");
    return {marks.blanks, marks.accuracy / marks.blanks, marks.loss / marks.blanks};
}

}  // namespace clearhead::ch24
