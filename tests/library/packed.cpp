// The kernels for weights in fewer bits, against plain loops. This runs on every kind of build.
#include "39-fewer-bits/plain_loop.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/tensor/packed_matrix.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

TEST_CASE("a packed product is the plain loop's, for any shape and on any threads", "[packed]") {
    using Shape = std::array<Size, 3>;
    const auto [tokens, inputs, outputs] =
        GENERATE(Shape{1, 1, 1}, Shape{1, 96, 48}, Shape{3, 33, 17}, Shape{4, 70, 31},
                 Shape{19, 64, 40}, Shape{2, 300, 400}, Shape{131, 700, 5}, Shape{0, 8, 8});
    const Size bits = GENERATE(16, 8, 4);
    CAPTURE(tokens, inputs, outputs, bits);
    Random random(tokens);
    const Matrix x = random_normal(tokens, inputs, 1, random);
    Matrix w = random_normal(inputs, outputs, 0.1, random);
    if (bits == 16) {
        std::ranges::transform(w.storage(), w.data(), nearest_bf16);
    }
    const Matrix expected = 1 + (bits == 16 ? product(x, w) : ch39::plain_product(x, w, bits));
    for (const Size threads : {1, 3}) {
        const UsingProducts shared({.threads = threads});
        Matrix y = filled(tokens, outputs, 1);
        packed(w, bits).add_product_to(y, x);
        check_close(y, expected, 1e-4);
    }
}

TEST_CASE("the largest whole numbers do not overflow, and a NaN is not lost", "[packed]") {
    const Size tokens = GENERATE(1, 5);
    const PackedMatrix w = packed(filled(32, 1, 255), 8);
    Matrix x = filled(tokens, 32, -2);
    Matrix y = zeros(tokens, 1);
    w.add_product_to(y, x);
    check_close(y, filled(tokens, 1, -2 * 32 * 255), 0.01);
    x(0, 7) = std::numeric_limits<Real>::quiet_NaN();
    w.add_product_to(y, x);
    CHECK(std::isnan(y(0, 0)));
    CHECK(std::isnan(packed(transposed(x), 4).unpacked({0, 1})(0, 0)));
}

TEST_CASE("unpacking gives each block's levels, and both products agree with it", "[packed]") {
    const Size bits = GENERATE(8, 4);
    Random random(1);
    const Matrix w = random_normal(32, 300, 1, random);
    PackedMatrix matrix = packed(w, bits);
    Matrix levels = w;
    for (Size output = 0; output < columns(w); ++output) {
        WeightBlock column{};
        std::ranges::copy(Block(w).take_columns({output, 1}).copy().storage(), column.begin());
        const RoundedBlock block = round_block(column, bits);
        for (Size i = 0; i < block_size; ++i) {
            levels(i, output) = block.scale * (static_cast<float>(block.q[i]) - block.zero);
        }
    }
    check_close(matrix.unpacked({13, 21}), Block(levels).take_columns({13, 21}).copy());

    matrix.corrections.push_back(
        {random_normal(32, 2, 1, random), random_normal(2, 300, 1, random)});
    add_product(levels, matrix.corrections[0].a, matrix.corrections[0].b);
    const Matrix x = random_normal(3, 32, 0.1, random);
    Matrix y = zeros(3, 300);
    matrix.add_product_to(y, x);
    check_close(y, product(x, levels), 1e-3);
    Matrix dx = zeros(3, 32);
    matrix.add_transposed_product_to(dx, y);
    check_close(dx, product(y, transposed(levels)), 1e-3);
}
