#include <cmath>
#include <vector>

#include "08-positions/coursework.hpp"
#include "clearhead/layers/multi_head_attention.hpp"
#include "clearhead/layers/positions.hpp"
#include "clearhead/platform/files.hpp"
#include "common/example.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

Matrix chapter_3_attention(const Tensor& x) {
    const auto [q, k, v] = example::project(x);
    return attend(q, k, v).z;
}

}  // namespace

TEST_CASE("The paper's sinusoids at width 4", "[ch08]") {
    check_close(sinusoids(3, 4),
                {{0, 1, 0, 1}, {0.8415, 0.5403, 0.0100, 1.0000}, {0.9093, -0.4161, 0.0200, 0.9998}},
                6e-5);
}

TEST_CASE("Tensor2Tensor's sinusoids at width 4", "[ch08]") {
    const Matrix table = sinusoids(3, 4, SinusoidLayout::halves);
    check_close(table, {{0, 0, 1, 1}, {0.84, 0.0001, 0.54, 1}, {0.91, 0.0002, -0.42, 1}}, 5e-3);
    // Two decimals cannot tell 0.0001 from 0, so the slow column has checks of its own.
    CHECK(table(1, 1) == Approx(0.0001));
    CHECK(table(2, 1) == Approx(0.0002));
}

TEST_CASE("Columns 2i and 2i + 1 share a frequency", "[ch08]") {
    const Matrix table = sinusoids(50, 16);
    for (Size position = 0; position < rows(table); ++position) {
        for (Size column = 0; column < columns(table); column += 2) {
            // sin² + cos² is 1 only for one and the same angle.
            CHECK(std::hypot(table(position, column), table(position, column + 1)) == Approx(1));
        }
    }
}

TEST_CASE("The dot product of two encodings depends only on their distance", "[ch08]") {
    const Matrix table = sinusoids(40, 4);
    for (Size position = 0; position + 3 < rows(table); ++position) {
        // cos 3 + cos 0.03 = −0.98999 + 0.99955
        CHECK(row_dot(row(table, position), row(table, position + 3)) ==
              Approx(0.00956).margin(1e-5));
    }
}

TEST_CASE("An odd d_model works in both layouts", "[ch08]") {
    // The lone sine has the frequency 10000^(−2/3) = 0.002154.
    check_close(sinusoids(2, 3), {{0, 1, 0}, {0.841471, 0.540302, 0.002154}});
    check_close(sinusoids(2, 3, SinusoidLayout::halves), {{0, 1, 0}, {0.841471, 0.540302, 0}});
    check_close(sinusoids(2, 1, SinusoidLayout::halves), zeros(2, 1));
}

TEST_CASE("Our encodings explain the published sums at width 16", "[ch08]") {
    const Matrix sums = example::published_sums();
    REQUIRE(shape_text(sums) == "5x16");
    // Two published numbers enter each comparison, and each was rounded to four decimals.
    check_close(example::predict_repeats(sums), pick_rows(sums, {1, 3}), 1.05e-4);
}

TEST_CASE("Without positions, shuffling the words only shuffles the results", "[ch08]") {
    const MultiHeadAttention attention(Parameters(8), {.d_model = 8, .heads = 2});
    Random random(8);
    const Tensor x(random_normal(6, 8, 1, random));
    const Matrix y = attention(x, x, one_sentence(6, 6)).value();
    std::vector<Size> order = {0, 1, 2, 3, 4, 5};
    for (int trial = 0; trial < 10; ++trial) {
        random.shuffle(order);
        const Tensor shuffled(pick_rows(x.value(), order));
        check_close(attention(shuffled, shuffled, one_sentence(6, 6)).value(), pick_rows(y, order));
    }
}

TEST_CASE("With positions, Thinking Machines is not Machines Thinking", "[ch08]") {
    const PositionalEncoding positions(2, example::d_model);
    const Tensor forwards = positions(example::thinking_machines().x, {0, 1});
    const Tensor backwards = positions(example::embed_words({"Machines Thinking"}).x, {0, 1});

    // [2 0 4 2] + [0 1 0 1], and [0 2 2 −2] + [0.8415 0.5403 0.0100 1.0000]
    check_close(forwards.value(), {{2, 1, 4, 3}, {0.8415, 2.5403, 2.0100, -1}}, 1e-4);
    // Computed with NumPy from the equations of chapters 3 and 8.
    check_close(chapter_3_attention(forwards), {{1.7317, 1.3568, 1.4656}, {1.6533, 1.4609, 1.6015}},
                1e-4);
    check_close(chapter_3_attention(backwards),
                {{2.5898, 0.7581, 1.1863}, {2.8128, 0.5652, 1.0302}}, 1e-4);
}

TEST_CASE("A position beyond the table is refused", "[ch08]") {
    CHECK_THROWS_WITH(PositionalEncoding(2, 4)(Tensor(zeros(3, 4)), {0, 1, 2}),
                      ContainsSubstring("more than 2 tokens"));
}

TEST_CASE("The program of chapter 8", "[ch08]") {
    const ScratchFolder folder;
    const Outcome usual = run("ch08", {"--figures", folder.path().string()});
    CHECK(usual.status == 0);
    CHECK_THAT(usual.output, ContainsSubstring("0.9093  -0.4161") && ContainsSubstring("0.0002"));
    CHECK_THAT(read_file(folder / "curves.svg"), ContainsSubstring("<svg"));
    CHECK_THAT(read_file(folder / "heat-map.svg"), ContainsSubstring("<svg"));

    CHECK_THAT(run("ch08", {"--length", "4", "--d-model", "5", "dog"}).output,
               ContainsSubstring("0.1411  -0.9900"));  // sin 3 and cos 3

    const Outcome refused = run("ch08", {"--d-model", "0"});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.errors, ContainsSubstring("--d-model"));
}
