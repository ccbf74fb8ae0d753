#include "24-family/family.hpp"

#include <algorithm>

#include "clearhead/text/masking.hpp"

namespace clearhead::ch24 {
namespace {

/// The settings with which a model reads about this many tokens.
TrainingConfig reading(Size tokens, const example::Experiment& run) {
    constexpr Size batch_tokens = 1500;
    const Size steps = std::max<Size>(tokens / batch_tokens, 1);
    return {.steps = steps,
            .batch_tokens = batch_tokens,
            .learning_rate = 1.5e-2,
            .warmup = steps / 10,
            .dropout = 0,
            .smoothing = 0,
            .seed = run.seed,
            .threads = run.threads,
            .validate_every = (steps + 7) / 8};
}

}  // namespace

StackConfig stack_shape(Size vocabulary) {
    return {.vocabulary = vocabulary,
            .classes = 0,  // the answers are tokens
            .layers = 2,
            .layer = {.d_model = 64, .heads = 4, .d_ff = 128, .norm = Norm::pre},
            .positions = PositionScheme::relative,
            .max_length = max_length};
}

Examples masked_examples(const std::vector<Ids>& sentences, Size tokens, Size copies, Size seed) {
    Random random(mix(seed, "masks"));
    Examples examples;
    for (Size copy = 0; copy < copies; ++copy) {
        for (const Ids& sentence : sentences) {
            examples.push_back(mask_tokens(sentence, tokens, random));
        }
    }
    return examples;
}

Examples next_token_examples(const std::vector<Ids>& sentences) {
    Examples examples;
    for (const Ids& sentence : sentences) {
        examples.push_back({.source = {}, .target = sentence});
    }
    return examples;
}

Metrics train_encoder(EncoderOnly& model, const Captions& text, const example::Experiment& run) {
    // At most 30 passes through a small corpus, and a freshly damaged copy for each pass.
    const Size to_read = std::min<Size>(2'400'000, 30 * text.train_tokens);
    const Size copies = (to_read + text.train_tokens - 1) / text.train_tokens;  // rounded up
    const Size tokens = text.tokenizer->size();
    const TrainingData data{.train = masked_examples(text.train, tokens, copies, run.seed),
                            .valid = masked_examples(text.valid, tokens, 1, 0)};
    return train(model, data, reading(to_read, run)).metrics;
}

Metrics train_decoder(DecoderOnly& model, const Captions& text, const example::Experiment& run) {
    // It reads a third as much as the encoder, but is asked about every token.
    const Size to_read = std::min<Size>(800'000, 10 * text.train_tokens);
    const TrainingData data{next_token_examples(text.train), next_token_examples(text.valid)};
    return train(model, data, reading(to_read, run)).metrics;
}

}  // namespace clearhead::ch24
