#include "31-looking-inside/passage.hpp"

#include <fmt/ranges.h>

#include "clearhead/decode/translator.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/ops/softmax.hpp"

namespace clearhead::ch31 {

Passage passage_of(const TextModel& model, const Corpus& pairs) {
    Passage passage;
    for (Size i = 0; i < pairs.target.size(); ++i) {
        if (const auto* network = std::get_if<Transformer>(&model.network)) {
            const Translator translator{*network, model.tokenizer};
            passage.source.add(translator.encode(pairs.source[i]));
            passage.target.add(translator.encode(pairs.target[i], "the translation"));
        } else {
            passage.target.add(model.reader().read(pairs.target[i]));
        }
    }
    return passage;
}

TokenId token_of(const Tokenizer& tokenizer, const std::string& word) {
    const Ids ids = tokenizer.read(" " + word);
    require(ids.size() == 1, "'{}' must be one token, and this model reads it as [{}]", word,
            fmt::join(tokenizer.pieces(ids), " "));
    return ids[0];
}

Matrix logits_of(const Model& model, const Passage& passage) {
    return model.logits(passage.source, passage.target).release();
}

Matrix losses_of(const Model& model, const Passage& passage) {
    const Matrix log_p = log_softmax_rows(logits_of(model, passage));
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
    logits_of(model, passage);
    return seen;
}

}  // namespace clearhead::ch31
