// A Transformer learns to sort six digits.
#include <algorithm>
#include <iostream>
#include <string>

#include "clearhead/decode/greedy.hpp"
#include "clearhead/train/trainer.hpp"

using namespace clearhead;

/// Ids 0 to 3 are the special tokens, so the digits take 4 to 13.
Ids tokens_of(const std::string& digits) {
    Ids ids;
    for (const char digit : digits) {
        ids.push_back(special_tokens + (digit - '0'));
    }
    ids.push_back(end_id);
    return ids;
}

Examples random_examples(Size count) {
    Random random(1);
    Examples examples;
    while (examples.size() < count) {
        const std::string digits = std::to_string(1'000'000 + random.below(1'000'000)).substr(1);
        std::string sorted = digits;
        std::ranges::sort(sorted);
        examples.push_back({.source = tokens_of(digits), .target = tokens_of(sorted)});
    }
    return examples;
}

std::string answer(const Transformer& model, const std::string& digits) {
    PlainPredictor predictor(model, tokens_of(digits));
    const std::vector<Ids> outputs = greedy_search(predictor, {digits.size()});
    std::string text;
    for (const TokenId id : outputs.front()) {
        text += id < special_tokens ? "?" : std::to_string(id - special_tokens);
    }
    return text;
}

int main() {
    Transformer model({.vocabulary = special_tokens + 10,
                       .encoder_layers = 1,
                       .decoder_layers = 1,
                       .layer = {.d_model = 32, .heads = 4, .d_ff = 64, .norm = Norm::pre}});
    std::cout << "Untrained, 314159 becomes " << answer(model, "314159") << '\n';

    train(model, {.train = random_examples(10'000)},
          {.epochs = 2, .batch_tokens = 250, .learning_rate = 0.01, .warmup = 100, .threads = 1});
    std::cout << "Trained, 314159 becomes " << answer(model, "314159") << '\n';
}
