#include "clearhead/text/batches.hpp"

#include <algorithm>
#include <numeric>

#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// If many pairs are left out, the model would learn another task than the one it was given.
void require_few_unspelt(const Corpus& corpus, const Tokenizer& tokenizer, Size count, Size first) {
    const Size pairs = corpus.source.size();
    if (count > std::max(pairs / 10, std::min<Size>(pairs / 3, 5))) {
        const std::string text = corpus.source[first] + " " + corpus.target[first];
        tokenizer.unless_lossy(
            tokenizer.encode(text), text,
            fmt::format("{} of the {} pairs cannot be learned; line {}", count, pairs,
                        corpus.lines.empty() ? first + 1 : corpus.lines[first]));
    }
}

}  // namespace

EncodedCorpus encode_corpus(const Corpus& corpus, const Tokenizer& tokenizer, Size max_length) {
    require(corpus.source.size() == corpus.target.size(), "there are {} sources but {} targets",
            corpus.source.size(), corpus.target.size());
    const auto usable = [&](const Ids& ids) { return ids.size() > 1 && ids.size() <= max_length; };
    EncodedCorpus encoded;
    Size first_unspelt = 0;
    for (Size i = 0; i < corpus.source.size(); ++i) {
        const Example example{tokenizer.closed(tokenizer.encode(corpus.source[i])),
                              tokenizer.closed(tokenizer.encode(corpus.target[i]))};
        if (tokenizer.loses_text(example.source) || tokenizer.loses_text(example.target)) {
            first_unspelt = encoded.unspelt++ == 0 ? i : first_unspelt;
        } else if (usable(example.source) && usable(example.target)) {
            encoded.examples.push_back(example);  // a copy has no spare capacity
        } else {
            ++encoded.skipped;
        }
    }
    require_few_unspelt(corpus, tokenizer, encoded.unspelt, first_unspelt);
    return encoded;
}

std::vector<Batch> make_batches(const Examples& examples, Size batch_tokens, Random& random) {
    require(batch_tokens > 0, "a batch needs at least 1 token");
    std::vector<Size> order(examples.size());
    std::iota(order.begin(), order.end(), Size{0});
    random.shuffle(order);

    std::vector<Batch> batches;
    Size tokens = batch_tokens;  // as if a full batch came before, so that the first one is opened
    for (const Size index : order) {
        if (tokens >= batch_tokens) {
            batches.emplace_back();
            tokens = 0;
        }
        batches.back().push_back(index);
        tokens += examples[index].target.size();
    }
    return batches;
}

}  // namespace clearhead
