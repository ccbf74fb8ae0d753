// The checks of chapter 2's exercise.
#include "checker/check.hpp"
#include "clearhead/ops/linear.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("linear", "two words, a square W and a bias") {
    Tape tape;
    const Tensor y = tape.record([] {
        return linear(Tensor({{1, 2}, {0, 1}}), Tensor({{1, 3}, {2, 0}}),
                      Tensor(numbers({10, 20})));
    });
    expect("Y", y.value(), {{15, 23}, {12, 20}},
           {{Matrix{{5, 3}, {2, 0}}, "the bias is missing"},
            {Matrix{{15, 23}, {2, 0}}, "only the first word gets the bias"},
            {Matrix{{17, 22}, {13, 20}}, "W is transposed. Our weights are [in, out]"},
            {Matrix{{11, 25}, {12, 24}}, "this is W X. The weights multiply from the right"},
            {Matrix{{11, 26}, {10, 20}}, "* multiplies entry by entry, and is no matrix product"}});
    expect_that(tape.size() == 1, "The function must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("linear", "the values of Thinking Machines") {
    const Tensor x({{2, 0, 4, 2}, {0, 2, 2, -2}});
    const Tensor w_v({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, -1}});
    expect("V", linear(x, w_v, Tensor(zeros(1, 3))).value(), {{2, 0, 2}, {0, 2, 4}});
}
