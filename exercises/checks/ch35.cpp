// The checks of chapter 35's exercise.
#include "4-learning/gradients.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/pooling.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("mean", "a text of three tokens, and one of two") {
    const Tensor x({{1, 2}, {3, 0}, {2, 4}, {5, 1}, {9, 1}});
    Tape tape;
    const Tensor y = tape.record([&] { return mean_rows(x, {{0, 3}, {3, 2}}); });
    expect("The result", y.value(), {{2, 2}, {7, 1}},
           {{Matrix{{6, 6}, {14, 2}}, "this is the sum of the rows. Divide it by their number"},
            {Matrix{{1.2, 1.2}, {2.8, 0.4}}, "it divides by all the rows, not by the text's own"},
            {Matrix{{2, 2}, {2, 1}}, "the second text does not start at its range's first row"}});
    expect_that(tape.size() == 1, "mean_rows must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("mean", "the gradient") {
    Tape tape;
    const Tensor x(any_matrix(3, 1));
    mean_rows_backward(tape, {{6}, {5}}, x, {{0, 2}, {2, 1}});
    expect("dx", tape.gradient(x), {{3}, {3}, {5}},
           {{Matrix{{6}, {6}, {5}}, "each row gets the whole gradient, and not its share"}});
    const auto twice = [&] { return mean_rows(x, {{0, 3}}) + mean_rows(x, {{1, 2}}); };
    expect_gradient("dx, when x is used twice", twice, x);
}
