// The checks of chapter 29's exercise.
#include "checker/check.hpp"
#include "clearhead/decode/sampling.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("top-p", "the probabilities 0.644, 0.237, 0.087 and 0.032") {
    const Matrix logits = numbers({2, 1, 0, -1});
    expect("With p = 0.9", sampling_probabilities(logits, {.top_p = 0.9}),
           numbers({0.6652, 0.2447, 0.0900, 0}),
           {{numbers({0.7311, 0.2689, 0, 0}), "the token that crosses p is dropped. It must stay"},
            {numbers({0.6439, 0.2369, 0.0871, 0}), "what is kept does not add up to 1"}});
    expect("With p = 0.1", sampling_probabilities(logits, {.top_p = 0.1}), numbers({1, 0, 0, 0}));
    expect("With p = 1", sampling_probabilities(logits), numbers({0.6439, 0.2369, 0.0871, 0.0321}));
}

CHECK_EXERCISE("top-p", "the same in another order") {
    expect(
        "With p = 0.7", sampling_probabilities(numbers({-1, 1, 2, 0}), {.top_p = 0.7}),
        numbers({0, 0.2689, 0.7311, 0}),
        {{numbers({0.0351, 0.2595, 0.7054, 0}), "the tokens are taken in the order of their ids"}});
}
