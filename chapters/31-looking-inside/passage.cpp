#include "31-looking-inside/passage.hpp"

#include "clearhead/layers/probe.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead::ch31 {

TokenId token_of(const Tokenizer& tokenizer, const std::string& word) {
    const Ids ids = tokenizer.read(" " + word);
    require(ids.size() == 1, "'{}' must be one token, and this model makes {}", word, ids.size());
    return ids[0];
}

Matrix losses_of(const Model& model, const Passage& passage) {
    const Matrix log_p = log_softmax_rows(model.logits(passage.source, passage.target).release());
    Matrix losses = unfilled(1, rows(log_p));
    for (Size i = 0; i < rows(log_p); ++i) {
        losses(0, i) = -log_p(i, passage.target.ids()[i]);
    }
    return losses;
}

Activations watch(const Model& model, const Passage& passage, const std::string& pattern) {
    Activations seen;
    const Probe keep(model.parameters(), pattern, [&](const ProbePoint& at) {
        seen[at.name] = at.value.value();
        return at.value;
    });
    model.logits(passage.source, passage.target);
    return seen;
}

}  // namespace clearhead::ch31
