// The checks of chapter 40's exercise. The first token is the one worked by hand there.
#include "checker/check.hpp"
#include "clearhead/ops/routing.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

/// [tokens, experts]: how many times each token goes to each expert.
Matrix visits(const Routes& routes, Size tokens) {
    Matrix counts = zeros(tokens, routes.size());
    for (Size e = 0; e < routes.size(); ++e) {
        for (const Range token : routes[e]) {
            counts(token.first, e) += static_cast<Real>(token.count);
        }
    }
    return counts;
}

Routes two_tokens() {
    return {{{0, 1}}, {{1, 1}}, {{0, 1}, {1, 1}}};  // to experts 0 and 2, and to 1 and 2
}

}  // namespace

CHECK_EXERCISE("router", "two of three experts") {
    expect(
        "Where each token goes", visits(top_routes({{2, 0, 1}, {-3, -1, -2}}, 2), 2),
        {{1, 0, 1}, {0, 1, 1}},
        {{Matrix{{2, 0, 0}, {0, 2, 0}}, "the best expert is chosen twice"},
         {Matrix{{1, 0, 1}, {0, 2, 0}}, "a chosen score is set to 0, which beats a negative one"},
         {Matrix{{0, 1, 1}, {1, 0, 1}}, "these are the lowest scores"}});
    expect("With equal scores", visits(top_routes({{1, 1, 1}}, 2), 1), {{1, 1, 0}});
}

CHECK_EXERCISE("router", "their gates") {
    Tape tape;
    const Tensor gates = tape.record([] {
        return route_gates(Tensor({{2, 0, 1}, {0, 1, 1}}), two_tokens());
    });
    expect("The gates", gates.value(), {{0.7311, 0, 0.2689}, {0, 0.5, 0.5}},
           {{Matrix{{0.6652, 0.0900, 0.2447}, {0.1554, 0.4223, 0.4223}},
             "an expert that is not chosen takes part in the softmax"},
            {Matrix{{0.6652, 0, 0.2447}, {0, 0.4223, 0.4223}},
             "the softmax is over all the scores, so the chosen gates do not add up to 1"}});
    expect_that(tape.size() == 1, "route_gates must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("mix", "two tokens, which share the last expert") {
    const std::vector<Tensor> outputs{Tensor(numbers({1, 2})), Tensor(numbers({10, 20})),
                                      Tensor({{3, 0}, {30, 0}})};
    const Tensor gates({{0.7311, 0, 0.2689}, {0, 0.5, 0.5}});
    Tape tape;
    const Tensor y = tape.record([&] { return mix_experts(outputs, gates, two_tokens()); });
    expect("The result", y.value(), {{1.5379, 1.4621}, {20, 10}},
           {{Matrix{{0.8067, 0}, {15, 0}}, "each expert's output replaces the last. Add them up"},
            {Matrix{{4, 2}, {40, 20}}, "the outputs are not multiplied by their gates"}});
    expect_that(tape.size() == 1, "mix_experts must end with the taped(...) line of its hint");
}
