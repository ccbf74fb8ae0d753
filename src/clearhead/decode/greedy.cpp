#include "clearhead/decode/greedy.hpp"

#include <numeric>

namespace clearhead {

std::vector<Ids> greedy_search(Predictor& predictor, const std::vector<Size>& limits) {
    std::vector<Ids> outputs(limits.size());
    std::vector<Size> sentences(limits.size());  // which output each row of logits belongs to
    std::iota(sentences.begin(), sentences.end(), Size{0});

    const SpecialIds special = predictor.special_ids();
    for (auto unfinished = starts(limits.size(), special.start); !unfinished.empty();) {
        const Matrix logits = predictor.extend(unfinished);
        sentences = inherit(sentences, unfinished);
        unfinished.clear();
        for (Size i = 0; i < sentences.size(); ++i) {
            const TokenId best = row_argmax(row(logits, i));  // softmax would not change the order
            Ids& output = outputs[sentences[i]];
            output.push_back(best);
            if (!special.is_end(best) && output.size() < limits[sentences[i]]) {
                unfinished.push_back({i, best});
            }
        }
    }
    return outputs;
}

}  // namespace clearhead
