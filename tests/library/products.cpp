// The matrix product against its definition, across the edges of any kernel's tiles.
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "clearhead/platform/products.hpp"
#include "clearhead/tensor/block.hpp"
#include "support/support.hpp"

using namespace clearhead;

namespace {

/// To the nearest number with 8 significant bits. A tie goes to the even one.
Matrix in_bf16(Matrix m) {
    for (Real& x : m.storage()) {
        const auto bits = std::bit_cast<std::uint32_t>(x);
        x = std::bit_cast<Real>((bits + 0x7FFFU + (bits >> 16U & 1U)) & 0xFFFF0000U);
    }
    return m;
}

/// The sums that define x y. Plain pointers keep it quick without optimisation.
Matrix defined_product(const Matrix& x, const Matrix& y) {
    const Size depth = columns(x);
    const Size width = columns(y);
    Matrix sums = zeros(rows(x), width);
    for (Size i = 0; i < rows(x); ++i) {
        const Real* left = x.data() + i * depth;
        Real* out = sums.data() + i * width;
        for (Size p = 0; p < depth; ++p) {
            const Real* right = y.data() + p * width;
            for (Size j = 0; j < width; ++j) {
                out[j] += left[p] * right[j];
            }
        }
    }
    return sums;
}

void check_product(Block a, Block b, const Matrix& expected) {
    Matrix result = filled(a.rows(), b.columns(), std::numeric_limits<Real>::quiet_NaN());
    multiply(result, a, b, 0);
    test::check_close(result, expected, 1e-3);
    multiply(result, a, b, 2);
    test::check_close(result, Real{3} * expected, 1e-3);
}

Block part(const Matrix& wide, bool turned, Size height, Size width) {
    return (turned ? transposed(wide) : Block(wide))
        .take_rows({2, height})
        .take_columns({1, width});
}

}  // namespace

TEST_CASE("a product is the sum that defines it, for any shape, stride and transposing",
          "[products]") {
    Random random(5);
    const Size k = GENERATE(0, 1, 19, 300);
    const bool turned_a = GENERATE(false, true);
    const bool turned_b = GENERATE(false, true);
    const Size m = 1 + random.below(3) + k % 7;
    const Size n = 1 + (7 * k + 20) % 37;
    const Matrix wide_a = random_normal(310, 305, 1, random);
    const Matrix wide_b = random_normal(305, 310, 1, random);
    const Block a = part(wide_a, turned_a, m, k);
    const Block b = part(wide_b, turned_b, k, n);
    check_product(a, b, defined_product(a.copy(), b.copy()));
}

TEST_CASE("so is a large one, in either precision and on any threads", "[products]") {
    using Shape = std::array<Size, 3>;
    const auto [m, n, k] = GENERATE(Shape{55, 273, 9}, Shape{7, 35, 515}, Shape{50, 17, 258},
                                    Shape{96, 64, 32}, Shape{1, 601, 520}, Shape{3, 577, 531},
                                    Shape{275, 33, 40}, Shape{3, 128, 37}, Shape{4, 301, 64});
    const bool turned_a = GENERATE(false, true);
    const bool turned_b = GENERATE(false, true);
    static const Matrix wide = [] {
        Random random(6);
        return random_normal(610, 605, 1, random);
    }();
    const Block a = part(wide, turned_a, m, k);
    const Block b = part(wide, turned_b, k, n);
    const Matrix x = a.copy();
    const Matrix y = b.copy();
    const Matrix expected = defined_product(x, y);
    for (const Size threads : {1, 3}) {
        const UsingProducts shared({.threads = threads});
        check_product(a, b, expected);
    }
    const UsingProducts mixed({.precision = ProductPrecision::bf16});
    check_product(a, b, has_bf16() && m > 1 ? defined_product(in_bf16(x), in_bf16(y)) : expected);
}

TEST_CASE("settings for products end with their scope", "[products]") {
    const UsingProducts outer({.threads = 2});
    {
        const UsingProducts inner({.precision = ProductPrecision::bf16});
        CHECK(UsingProducts::current().precision == ProductPrecision::bf16);
    }
    CHECK(UsingProducts::current().precision == ProductPrecision::single);
    CHECK(UsingProducts::current().threads == 2);
}
