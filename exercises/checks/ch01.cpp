// The checks of chapter 1's exercise.
#include "checker/check.hpp"
#include "clearhead/ops/embed.hpp"

using namespace clearhead;
using namespace clearhead::coursework;

CHECK_EXERCISE("embed", "the ids 2 and 1, in a table of three rows of four") {
    const Tensor table({{1, 1, 1, 1}, {0, 1, 1, -1}, {1, 0, 2, 1}});
    Tape tape;
    const Tensor x = tape.record([&] { return embed({2, 1}, table); });
    expect("X", x.value(), {{2, 0, 4, 2}, {0, 2, 2, -2}},
           {{Matrix{{1, 0, 2, 1}, {0, 1, 1, -1}}, "the rows are not multiplied by √d_model"},
            {Matrix{{4, 0, 8, 4}, {0, 4, 4, -4}}, "the factor is d_model itself, not its root"},
            {Matrix{{1.7321, 0, 3.4641, 1.7321}, {0, 1.7321, 1.7321, -1.7321}},
             "d_model is taken to be the table's number of rows. It is the number of columns"},
            {Matrix{{2, 2, 2, 2}, {0, 2, 2, -2}}, "a word's place chooses its row, and not its id"},
            {zeros(2, 4), "nothing is written. Assigning one Row to another copies no numbers"}});
    expect("The table afterwards", table.value(), {{1, 1, 1, 1}, {0, 1, 1, -1}, {1, 0, 2, 1}});
    expect_that(tape.size() == 1, "The function must end with the taped(...) line of its hint");
}

CHECK_EXERCISE("embed", "a repeated id at width 9, and an id beyond the table") {
    const Tensor table(filled(2, 9, 1));
    expect("X", embed({1, 0, 1}, table).value(), filled(3, 9, 3),
           {{filled(3, 9, 2), "the factor is always 2. It must follow the width"}});
    expect_refusal("The id 2, for a table of two rows,", [&] { embed({2}, table); });
}
