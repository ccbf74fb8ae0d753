// The checks of chapter 33's exercise. The first numbers are those worked by hand there.
#include "checker/check.hpp"
#include "clearhead/ops/tiles.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("running-softmax", "the score 12, and then 14") {
    RunningSoftmax running;
    Matrix scores{{12}, {14}};
    running.take_in(row(scores, 0));
    const Real c = running.take_in(row(scores, 1));
    expect("The shares", scores, {{1}, {1}},
           {{Matrix{{12}, {14}}, "the scores are not overwritten"}});
    expect("c, m and the total", numbers({c, running.largest, running.total}),
           numbers({0.1353, 14, 1.1353}),
           {{numbers({0.1353, 14, 2}), "the old total is not multiplied by c"},
            {numbers({7.3891, 14, 8.3891}), "the exponent of c has the wrong sign"}});
}

CHECK_EXERCISE("running-softmax", "the score 14, and then 12") {
    RunningSoftmax running;
    Matrix scores{{14}, {12}};
    running.take_in(row(scores, 0));
    const Real c = running.take_in(row(scores, 1));
    expect("c, m and the total", numbers({c, running.largest, running.total}),
           numbers({1, 14, 1.1353}),
           {{numbers({7.3891, 12, 8.3891}),
             "m is this tile's largest score, not the largest so far"}});
}

CHECK_EXERCISE("running-softmax", "a hidden tile, and then large scores") {
    RunningSoftmax running;
    Matrix scores{{-infinity, -infinity}, {10000, 9998}};
    expect("c", numbers({running.take_in(row(scores, 0))}), numbers({0}),
           {{numbers({not_a_number}), "−∞ minus −∞ is not a number, so treat that case first"}});
    running.take_in(row(scores, 1));
    expect("The shares", scores, {{0, 0}, {1, 0.1353}});
    expect("The total", numbers({running.total}), numbers({1.1353}));
}

CHECK_EXERCISE("tiles", "the same scores, in tiles of one") {
    const Matrix q{{1}};
    const Matrix k{{12}, {14}};
    const Matrix v{{0, 2, 4}, {2, 0, 2}};
    expect("z", attend_in_tiles(q, k, v, {.side = 1}).z, numbers({1.7616, 0.2384, 2.2384}),
           {{numbers({2, 0.2707, 2.5413}), "the sum is not divided by the total"},
            {numbers({1.7616, 1.7616, 5.2848}), "the old sum of values is not multiplied by c"}});
}

CHECK_EXERCISE("tiles", "a causal head of seven tokens, against attend") {
    const Matrix q = any_matrix(7, 4);
    const Matrix k = any_matrix(7, 4);
    const Matrix v = any_matrix(7, 2);
    const TiledHead head = attend_in_tiles(q, k, v, {.mask = Mask::causal(), .side = 3});
    expect("z", head.z, attend(q, k, v, Mask::causal()).z);
    expect_that(head.softmaxes.size() == 7,
                "the result must hold each query's RunningSoftmax, for the backward pass");
}
