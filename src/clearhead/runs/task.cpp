#include "clearhead/runs/task.hpp"

#include <algorithm>
#include <array>

#include "clearhead/decode/generation.hpp"
#include "clearhead/report/labels.hpp"
#include "clearhead/runs/evaluation.hpp"
#include "clearhead/text/masking.hpp"
#include "clearhead/text/windows.hpp"

namespace clearhead {
namespace {

class Translating : public TrainingTask {
  public:
    Lines tokenizer_text(const Corpus& corpus) const override {
        Lines both = corpus.source;
        both.insert(both.end(), corpus.target.begin(), corpus.target.end());
        return both;
    }

    AnyModel untrained(const Recipe& recipe, Size tokens) const override {
        ModelConfig shape = recipe.model;
        shape.vocabulary = tokens;
        return Transformer(shape, recipe.training.seed);
    }

    EncodedCorpus examples(const Corpus& corpus, const Tokenizer& tokenizer,
                           Size max_length) const override {
        return encode_corpus(corpus, tokenizer, max_length);
    }

    std::optional<double> bleu(const TextModel& model, const Corpus& corpus,
                               Size threads) const override {
        return greedy_bleu({std::get<Transformer>(model.network), model.tokenizer}, corpus, threads)
            .score;
    }
};

class Continuing : public TrainingTask {
  public:
    AnyModel untrained(const Recipe& recipe, Size tokens) const override {
        StackConfig shape = stack_shape_of(recipe);
        shape.vocabulary = tokens;
        return DecoderOnly(shape, recipe.training.seed);
    }

    EncodedCorpus examples(const Corpus& corpus, const Tokenizer& tokenizer,
                           Size max_length) const override {
        EncodedCorpus encoded;
        for (const std::string& line : corpus.target) {
            const Ids ids = with_end(tokenizer.encode(line));
            if (ids.size() > 1 && ids.size() <= max_length) {
                encoded.examples.push_back({{}, ids});
            } else {
                ++encoded.skipped;
            }
        }
        return encoded;
    }
};

class Writing : public Continuing {
  public:
    EncodedCorpus examples(const Corpus& corpus, const Tokenizer& tokenizer,
                           Size max_length) const override {
        return {windows(corpus.target, tokenizer, max_length)};
    }

    std::string remark(const TextModel& model, const Corpus& corpus, const Examples& examples,
                       double loss) const override {
        double total = 0;
        for (const Example& window : examples) {
            total += loss * static_cast<double>(window.target.size());
        }
        std::string sample = generate(model, "", {.tokens = 40, .sampling = {0.8}}).text;
        std::ranges::replace(sample, '\t', ' ');
        std::ranges::replace(sample, '\n', ' ');
        return fmt::format(", {:.3f} bits per byte\n  sample: {}",
                           bits_per_byte(total, total_bytes(corpus.target)), displayable(sample));
    }
};

class FillingIn : public TrainingTask {
  public:
    AnyModel untrained(const Recipe& recipe, Size tokens) const override {
        StackConfig shape = stack_shape_of(recipe);
        shape.vocabulary = mask_id(tokens) + 1;
        return EncoderOnly(shape, recipe.training.seed);
    }

    /// The blanks are the same for every seed, so that runs can be compared.
    EncodedCorpus examples(const Corpus& corpus, const Tokenizer& tokenizer,
                           Size max_length) const override {
        constexpr Size copies = 4;  // each with other blanks
        const auto [lines, skipped, unspelt] = Continuing().examples(corpus, tokenizer, max_length);
        Random random(mix(0, "blanks"));
        EncodedCorpus encoded{.examples = {}, .skipped = skipped};
        for (Size i = 0; i < copies * lines.size(); ++i) {
            encoded.examples.push_back(
                mask_tokens(lines[i / copies].target, tokenizer.size(), random));
        }
        return encoded;
    }
};

}  // namespace

Corpus as_read_by(TokenizerKind kind, const Corpus& corpus) {
    return kind == TokenizerKind::bytes ? corpus : visible(corpus);
}

const TrainingTask& task_for(const Recipe& recipe) {
    static const Translating translating;
    static const FillingIn filling_in;
    static const Continuing continuing;
    static const Writing writing;
    if (recipe.tokenizer == TokenizerKind::bytes) {
        return writing;
    }
    const std::array<const TrainingTask*, 3> tasks{&translating, &filling_in, &continuing};
    return *tasks.at(static_cast<Size>(recipe.architecture));
}

}  // namespace clearhead
