#include "clearhead/decode/whole_texts.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/decode/groups.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {
namespace {

Matrix for_all_texts(const std::vector<Ids>& texts, Size threads,
                     const std::function<Tensor(const Sentences&)>& run) {
    std::vector<Size> lengths(texts.size());
    std::ranges::transform(texts, lengths.begin(), std::ranges::size);
    return in_groups(lengths, threads,
                     [&](Range some) { return run(Sentences(items_in(texts, some))).release(); });
}

}  // namespace

WholeTexts read_whole_texts(const TextModel& model, const Lines& texts, Size limit) {
    const StackConfig& config = model.single_stack().config();
    const Tokenizer& tokenizer = model.reader();
    const bool has_start = model.architecture() == Architecture::decoder_only && config.has_start;
    const Size frame = tokenizer.framed({}).size() + (has_start ? 1 : 0);
    limit = limit == 0 ? config.max_length : std::min(limit, config.max_length);
    require(limit > frame, "a limit of {} tokens leaves no room for a text", limit);
    WholeTexts read;
    for (Size i = 0; i < texts.size(); ++i) {
        Ids ids = tokenizer.read(texts[i]);
        if (ids.size() > limit - frame) {
            ids.resize(limit - frame);
            read.cut.push_back(i);
        }
        if (tokenizer.loses_text(ids)) {
            read.unspelt.push_back(i);
        }
        ids = tokenizer.framed(ids);
        if (has_start || ids.empty()) {
            ids.insert(ids.begin(), config.ids.start);
        }
        read.ids.push_back(std::move(ids));
    }
    return read;
}

Matrix text_vectors(const TextModel& model, const std::vector<Ids>& texts, const Embedder& how,
                    Size threads) {
    Matrix vectors = for_all_texts(texts, threads, [&](const Sentences& some) {
        return pooled_states(model, some, how.pooling);
    });
    for (Size i = 0; how.unit_length && i < rows(vectors); ++i) {
        Row v = row(vectors, i);
        v /= std::max<Real>(std::sqrt(row_dot(v, v)), 1e-12F);
    }
    return vectors;
}

Matrix label_logits(const TextModel& classifier, const std::vector<Ids>& texts, Size threads) {
    require(!classifier.labels.empty(), "this model has no labels; make one with train --labelled");
    return for_all_texts(texts, threads,
                         [&](const Sentences& some) { return class_logits(classifier, some); });
}

}  // namespace clearhead
