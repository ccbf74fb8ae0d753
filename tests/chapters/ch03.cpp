#include <cmath>
#include <string>
#include <vector>

#include "03-attention/spread.hpp"
#include "clearhead/ops/attention.hpp"
#include "clearhead/ops/softmax.hpp"
#include "common/example.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

TEST_CASE("The six steps give Alammar's numbers", "[ch03]") {
    const auto [q, k, v] = example::project(example::thinking_machines().x);
    CHECK(row_dot(row(q, 0), row(k, 0)) == 112);
    CHECK(row_dot(row(q, 0), row(k, 1)) == 96);

    const Matrix q1 = pick_rows(q, {0});
    check_close(attention_scores(q1, k), {{14, 12}});
    const Attention attention = attend(q1, k, v);
    check_close(attention.weights, {{0.88, 0.12}}, 5e-3);
    check_close(attention.weights, {{0.8808, 0.1192}}, 5e-5);
    // 0.8808 [2 0 2] + 0.1192 [0 2 4]
    check_close(attention.z, {{1.7616, 0.2384, 2.2384}}, 1e-4);
}

TEST_CASE("Without the division the second weight all but vanishes", "[ch03]") {
    const Matrix weights = softmax_rows({{112, 96}});
    CHECK(weights(0, 1) == Approx(1.1254e-7).epsilon(1e-4));
}

TEST_CASE("The matrix form gives a 2x3 Z", "[ch03]") {
    // The second row's scores are 32 / 8 and 24 / 8, and 1 / (1 + e⁻¹) = 0.7311.
    const auto [q, k, v] = example::project(example::thinking_machines().x);
    const Attention attention = attend(q, k, v);
    check_close(attention_scores(q, k), {{14, 12}, {4, 3}});
    check_close(attention.weights, {{0.8808, 0.1192}, {0.7311, 0.2689}}, 1e-4);
    check_close(attention.z, {{1.7616, 0.2384, 2.2384}, {1.4621, 0.5379, 2.5379}}, 1e-4);
}

TEST_CASE("The divisor follows the keys' width", "[ch03]") {
    // Nine products of 1 · 2, divided by √9.
    check_close(attention_scores(filled(2, 9, 1), filled(5, 9, 2)), filled(2, 5, 6));
}

TEST_CASE("Dividing keeps random scores near 1 at any width", "[ch03]") {
    // A sum of d_k independent products of variance 1 has variance d_k.
    const Size width = GENERATE(4, 64, 256);
    const auto [undivided, divided] = example::measure_spread(width);
    CHECK(undivided == Approx(std::sqrt(width)).epsilon(0.1));
    CHECK(divided == Approx(1).epsilon(0.1));
}

TEST_CASE("Only the differences between scores matter", "[ch03]") {
    check_close(softmax_rows({{2, 0}, {1002, 1000}, {-7, -9}}), repeat_row({{0.8808, 0.1192}}, 3),
                1e-4);
}

TEST_CASE("Each query takes a weighted average of the values", "[ch03]") {
    Random random(GENERATE(1, 2, 3));
    const Matrix q = random_normal(3, 8, 2, random);
    const Matrix k = random_normal(5, 8, 2, random);
    // If the weights of a row add up to 1, the average of equal values is that value.
    const Attention attention = attend(q, k, repeat_row({{7, -2}}, 5));
    check_close(attention.z, repeat_row({{7, -2}}, 3));
    for (const Real weight : attention.weights) {
        CHECK(weight > 0);
    }
}

TEST_CASE("Attention is blind to the order of the words", "[ch03]") {
    Random random(GENERATE(1, 2, 3));
    const Matrix x = random_normal(5, 4, 1, random);
    const auto self_attention = [](const Matrix& words) {
        const auto [q, k, v] = example::project(Tensor(words));
        return attend(q, k, v).z;
    };
    const std::vector<Size> order{3, 0, 4, 2, 1};
    check_close(self_attention(pick_rows(x, order)), pick_rows(self_attention(x), order));
}

TEST_CASE("Keys must fit both the queries and the values", "[ch03]") {
    CHECK_THROWS_WITH(attend(zeros(2, 8), zeros(3, 7), zeros(3, 4)),
                      "cannot multiply a 2x8 matrix by a 7x3 matrix");
    CHECK_THROWS_WITH(attend(zeros(2, 8), zeros(3, 8), zeros(5, 4)),
                      "cannot multiply a 2x3 matrix by a 5x4 matrix");
}

TEST_CASE("The program prints the six steps in order", "[ch03]") {
    const Outcome outcome = run("ch03");
    CHECK(outcome.status == 0);
    Size place = 0;
    for (const char* text : {"Step 1", "Step 2", "112        96", "Step 3", "14        12",
                             "Step 4", "0.8808    0.1192", "Step 5", "0.0000  0.2384  0.4768",
                             "Step 6", "1.7616  0.2384  2.2384", "1.1254e-07", "Z = A V  [2x3]"}) {
        INFO(text);
        place = outcome.output.find(text, place);
        REQUIRE(place != std::string::npos);
    }
}

TEST_CASE("The program follows any word that exists", "[ch03]") {
    CHECK_THAT(run("ch03", {"--word", "2"}).output, ContainsSubstring("Machines        32"));
    CHECK(run("ch03", {"--word", "3"}).errors == "error: --word must be from 1 to 2\n");
    CHECK(run("ch03", {"--word", "0"}).status != 0);
}
