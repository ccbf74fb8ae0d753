#include "clearhead/runs/evaluation.hpp"

#include <algorithm>

#include "clearhead/train/gradients.hpp"
#include "clearhead/train/plan.hpp"

namespace clearhead {

Bleu greedy_bleu(const Translator& translator, const Corpus& corpus, Size threads) {
    Lines sources = visible(corpus).source;
    for (std::string& line : sources) {
        if (translator.tokenizer->encode(line).size() >= translator.model.config().max_length) {
            line.clear();
        }
    }
    return corpus_bleu(translator.translate(sources, {.width = 1}, threads), corpus.target);
}

Examples examples_met(const Examples& examples, const TrainingConfig& config, Size most) {
    const Size wanted = std::min(most, examples.size());
    BatchPlan plan(examples, config);
    Examples met;
    for (Size step = 1; step <= plan.total_steps() && met.size() < wanted; ++step) {
        for (const Size index : plan.at(step).batch) {
            met.push_back(examples[index]);
        }
    }
    met.resize(std::min(met.size(), wanted));
    return met;
}

}  // namespace clearhead
