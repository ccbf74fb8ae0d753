// The checks of chapter 6's exercise.
#include "checker/check.hpp"
#include "clearhead/layers/feed_forward.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("feed-forward", "relu of two rows") {
    Tape tape;
    const Tensor y = tape.record([] { return relu(Tensor({{2, -2, 0.5}, {-1, 0, 4}})); });
    expect("The result", y.value(), {{2, 0, 0.5}, {0, 0, 4}},
           {{Matrix{{2, 2, 0.5}, {1, 0, 4}}, "negative entries are mirrored, not dropped"},
            {Matrix{{0, -2, 0}, {-1, 0, 0}}, "this is the minimum, not the maximum"},
            {Matrix{{1, 0, 1}, {0, 0, 1}}, "a positive entry must keep its size"}});
    expect_that(tape.size() == 1, "relu must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("feed-forward", "a network of two units") {
    FeedForward network(Parameters(), 2, 2);
    network.expand.weight.assign({{1, 1}, {1, -1}});  // [1, 3] becomes [4, −2]
    network.contract.weight.assign({{1, -1}, {5, 7}});
    expect("The result", network(Tensor(numbers({1, 3}))).value(), numbers({4, -4}),
           {{numbers({-6, -18}), "the ReLU is missing, so the two layers collapse into one"},
            {numbers({0, 0}), "the ReLU comes last. It belongs between the layers"},
            {numbers({4, 0}), "a second ReLU follows, or the second layer is missing"},
            {numbers({36, -4}), "it contracts before it expands"}});
}
