// The checks of chapter 39's exercise. The first two blocks are those worked by hand there.
#include "checker/check.hpp"
#include "clearhead/tensor/rounding.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

namespace {

Matrix first_levels(const RoundedBlock& block) {
    return numbers({block.q.begin(), block.q.begin() + 4});
}

}  // namespace

CHECK_EXERCISE("round", "−0.5, 0.2, 1.375 and 0.7, in 4 bits") {
    const RoundedBlock block = round_between({-0.5F, 0.2F, 1.375F, 0.7F}, -0.5F, 1.375F, 4);
    expect("The scale", numbers({block.scale}), numbers({0.125}),
           {{numbers({0.1172}), "16 levels have only 15 steps between them"}});
    expect("The zero", numbers({block.zero}), numbers({4}));
    expect("The levels", first_levels(block), numbers({0, 6, 15, 10}),
           {{numbers({0, 5, 15, 9}), "the levels are rounded down, and not to the nearest"},
            {numbers({0, 2, 11, 6}), "the zero is not added"}});
}

CHECK_EXERCISE("round", "the same with an outlier") {
    const RoundedBlock block = round_between({-0.5F, 0.2F, 14.5F, 0.7F}, -0.5F, 14.5F, 4);
    expect("The scale and the zero", numbers({block.scale, block.zero}), numbers({1, 0.5}));
    expect("The levels", first_levels(block), numbers({0, 1, 15, 1}));
}

CHECK_EXERCISE("round", "weights outside the range, in 2 bits") {
    expect("The levels", first_levels(round_between({-3, 0, 1, 9}, -1, 2, 2)),
           numbers({0, 1, 2, 3}),
           {{numbers({-2, 1, 2, 10}), "a level must lie between 0 and 2^bits − 1"}});
}

CHECK_EXERCISE("round", "what a file can store") {
    // 100 / 15 is 6.6667, and the nearest number in BF16 is 213 / 32. Then 31 / s is 4.657.
    const RoundedBlock block = round_between({-31, 69}, -31, 69, 4);
    expect("The scale", numbers({block.scale}), numbers({6.65625}),
           {{numbers({6.6667}), "the scale has not been through nearest_bf16"}});
    expect("The zero", numbers({block.zero}), numbers({4.6875}),
           {{numbers({4.6573}), "in 4 bits, the zero must be a multiple of 1/16"}});
    expect("The zero, when no weight is above 0", numbers({round_between({-255}, -255, 0, 8).zero}),
           numbers({255}));
    const RoundedBlock empty = round_between({}, 0, 0, 4);
    expect("The scale and the zero of a block of zeros", numbers({empty.scale, empty.zero}),
           zeros(1, 2), {{numbers({0, not_a_number}), "it divides by a scale of 0"}});
}
