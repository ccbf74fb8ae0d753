/// @file
/// Small things that both kinds of check need.
#pragma once

#include "checker/check.hpp"
#include "clearhead/ops/reward_loss.hpp"
#include "clearhead/text/byte_bpe.hpp"
#include "clearhead/train/answers.hpp"

namespace clearhead::coursework {

inline Matrix column(const std::vector<double>& values) {
    return transposed(numbers(values)).copy();
}

inline Matrix first_rows(const AnswerPlaces& places) {
    std::vector<Size> firsts;
    for (const Range range : places.rows) {
        expect_that(range.count == 1, "Each of the rows must be a range of one row");
        firsts.push_back(range.first);
    }
    return whole_numbers(firsts);
}

inline Matrix advantages_of(const std::vector<Real>& rewards) {
    const std::vector<Real> all = group_advantages(rewards);
    return numbers({all.begin(), all.end()});
}

inline DecoderOnly small_decoder(Size seed) {
    return DecoderOnly(
        {.vocabulary = 12, .layers = 1, .layer = {.d_model = 8, .heads = 2, .d_ff = 8}}, seed);
}

/// The learned tokens of an exchange with this answer, where the byte b is the token 4 + b.
inline Ids learned_of(const std::string& answer) {
    const ByteBpe bytes = ByteBpe::learn({"a"}, 260);
    return example_of(lay_out({{"user", "Hi"}, {"assistant", answer}}, {}, bytes)).target;
}

}  // namespace clearhead::coursework
