// The checks of chapter 32's exercise. The first numbers are those of its second pass.
#include "4-learning/gradients.hpp"
#include "clearhead/ops/low_rank.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("low-rank", "one token, and a rank of 1") {
    Tape tape;
    const Tensor y = tape.record([] {
        return add_low_rank(Tensor(numbers({4, 1})), Tensor(numbers({3, 1})),
                            Tensor(Matrix{{1}, {-1}}), Tensor(numbers({0.2, -0.2})));
    });
    expect("The result", y.value(), numbers({4.4, 0.6}),
           {{numbers({0.4, -0.4}), "this is the update alone. Add it to y"},
            {numbers({3.4, 0.6}), "the update is added to x, and not to y"},
            {numbers({4.6, 0.4}), "the update is computed from y, and not from x"}});
    expect_that(tape.size() == 1, "add_low_rank must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("low-rank-gradient", "the same, with dy = −0.6, 0.6") {
    Tape tape;
    const Tensor y(numbers({4, 1}));
    const Tensor x(numbers({3, 1}));
    const Tensor a(Matrix{{1}, {-1}});
    const Tensor b(numbers({0.2, -0.2}));
    Matrix dy = numbers({-0.6, 0.6});
    add_low_rank_backward(tape, dy, y, x, a, b, numbers({2}));
    expect("dB", tape.gradient(b), numbers({-1.2, 1.2}));
    expect("dA", tape.gradient(a), {{-0.72}, {-0.24}});
    expect(
        "dx", tape.gradient(x), numbers({-0.24, 0.24}),
        {{zeros(1, 2), "x gets no gradient, so the layers below would not learn from this path"}});
    expect("The gradient of y", tape.gradient(y), numbers({-0.6, 0.6}),
           {{zeros(1, 2), "dy is not passed on to y, which is one term of the sum"}});
}

CHECK_EXERCISE("low-rank-gradient", "two uses of one adapter, against finite differences") {
    const Tensor y(any_matrix(4, 5));
    const Tensor x(any_matrix(4, 3));
    const Tensor a(any_matrix(3, 2));
    const Tensor b(any_matrix(2, 5));
    const auto twice = [&] { return add_low_rank(add_low_rank(y, x, a, b), x, a, b); };
    expect_gradient("dA", twice, a);
    expect_gradient("dB", twice, b);
    expect_gradient("dx", twice, x);
}
