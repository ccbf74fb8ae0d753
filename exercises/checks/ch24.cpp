// The checks of chapter 24's exercise. The numbers are those of its table "One draw".
#include "checker/check.hpp"
#include "clearhead/decode/sampling.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("reshape", "the logits 2, 1, 0 and −1") {
    const Matrix logits = numbers({2, 1, 0, -1});
    const Matrix unchanged = numbers({0.6439, 0.2369, 0.0871, 0.0321});
    expect("With no limit", sampling_probabilities(logits), unchanged,
           {{zeros(1, 4), "a k of 0 keeps nothing, where it should keep everything"}});
    expect("At a temperature of 0.5", sampling_probabilities(logits, {.temperature = 0.5}),
           numbers({0.8650, 0.1171, 0.0158, 0.0021}),
           {{numbers({0.4551, 0.2760, 0.1674, 0.1015}), "the logits are multiplied by T"},
            {unchanged, "the row is not changed"}});
    expect("With k = 2", sampling_probabilities(logits, {.top_k = 2}),
           numbers({0.7311, 0.2689, 0, 0}),
           {{numbers({0.6103, 0.2245, 0.0826, 0.0826}), "the other logits are 0, and not −∞"},
            {numbers({0.6652, 0.2447, 0.0900, 0}), "one token too many is kept"}});
}

CHECK_EXERCISE("reshape", "logits in any order, a large k and a tiny temperature") {
    const Matrix logits = numbers({0, 2, -1, 1});
    expect("With k = 2", sampling_probabilities(logits, {.top_k = 2}),
           numbers({0, 0.7311, 0, 0.2689}),
           {{numbers({0.1192, 0.8808, 0, 0}), "the first k are kept, and not the largest"}});
    expect("With k = 9", sampling_probabilities(logits, {.top_k = 9}),
           numbers({0.0871, 0.6439, 0.0321, 0.2369}));
    expect("At a temperature of 1e-40", sampling_probabilities(logits, {.temperature = 1e-40}),
           numbers({0, 1, 0, 0}),
           {{filled(1, 4, not_a_number), "s / T overflows. Subtract the largest logit first"}});
}

CHECK_EXERCISE("draw", "stretches that end at 0.1, 0.3, 0.6 and 1") {
    const Matrix p = numbers({0.1, 0.2, 0.3, 0.4});
    const auto at = [&](double u) { return token_at(row(p, 0), u); };
    expect(
        "The tokens at 0.05, 0.25, 0.5 and 0.9",
        whole_numbers({at(0.05), at(0.25), at(0.5), at(0.9)}), numbers({0, 1, 2, 3}),
        {{numbers({0, 2, 3, 3}), "u is compared with one probability, not with the running sum"}});
}

CHECK_EXERCISE("draw", "tokens that cannot be drawn") {
    const Matrix p = numbers({0, 0.5, 0.49, 0});
    expect("The tokens at 0 and 0.999",
           whole_numbers({token_at(row(p, 0), 0), token_at(row(p, 0), 0.999)}), numbers({1, 2}));
}
