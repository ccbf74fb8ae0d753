"""Assignment 1: attention and masks."""

import math
from pathlib import Path

from arithmetic import Dice, dot, matrix, own_example, show, softmax
from material import Assignment, Exercise, Fault, Function, Question

SCORES = Function(
    "ops/attention.cpp",
    "attention_scores",
    """Return a [queries, keys] matrix that scores every query against every key, scaled as the
    chapter says. d_k is the width of a key. clearhead/tensor/block.hpp has what a Block can do.""",
)
SOFTMAX = Function(
    "ops/softmax.cpp",
    "softmax",
    """`scores` is a view of one row: overwrite its entries with their weights. scores(j) is an
    entry and scores.size() their number. No exponential may overflow, even for a score of 10000.
    Return log Σ exp(s) of the original scores, which must not overflow either. If every score is
    −∞, make the weights 0 and return −∞. In C++, ∞ is std::numeric_limits<Real>::infinity().""",
)
SOFTMAX_ROWS = Function(
    "ops/softmax.cpp",
    "softmax_rows",
    """`scores` is your own copy. Turn each of its rows into weights with the function that you
    wrote above, and return it. row(m, i) is a view of row i.""",
)
VISIBLE_KEYS = Function(
    "ops/mask.cpp",
    "Mask::visible_keys",
    """Return how many keys, counted from the first, query number `query` (from 0) may see. The
    members causal_ and real_keys_ both have their say, and real_keys_ is huge if there is no
    padding. Under a causal mask the queries are the last positions: of 2 queries and 5 keys,
    query 0 stands where key 3 does. There are then never more queries than keys.""",
)
HIDE = Function(
    "ops/mask.cpp",
    "Mask::hide",
    """`scores`, [queries, keys], is your own copy. Put −∞ in the place of every key that a query
    may not see, and return it. In C++, ∞ is std::numeric_limits<Real>::infinity().""",
)
ATTEND = Function(
    "ops/attention.cpp",
    "attend",
    """Put the pieces together: score, let mask.hide() have its say, share out, and mix the values.
    Return both members of an Attention, which attention.hpp describes.""",
    twins=(Function("ops/biased_attention.cpp", "attend_with_bias"),),
)

EMBED = Function("ops/embed.cpp", "embed")
LINEAR = Function("ops/linear.cpp", "linear")
PACKED = Function("ops/packed_attention.cpp", "packed_attention")

STUBS = [
    Exercise(
        "scores",
        10,
        "03-attention/README.md#one-word-then-all-of-them",
        [SCORES],
        mistakes=[
            Fault("missing-root", SCORES, "std::sqrt(d_k);", "d_k / d_k;", "not divided by √d_k"),
            Fault("no-root", SCORES, "std::sqrt(d_k);", "d_k;", "by d_k itself"),
        ],
    ),
    Exercise(
        "softmax",
        15,
        "03-attention/README.md#softmax",
        [SOFTMAX, SOFTMAX_ROWS],
        mistakes=[
            Fault(
                "wrong-axis",
                SOFTMAX_ROWS,
                "softmax(row(scores, i));",
                """Matrix column{{scores(0, i), scores(1, i)}};
                softmax(row(column, 0));
                scores(0, i) = column(0, 0);
                scores(1, i) = column(0, 1);""",
                "wrong axis",
            ),
        ],
    ),
    Exercise(
        "visible-keys",
        10,
        "04-masks/README.md#the-code",
        [VISIBLE_KEYS],
        mistakes=[
            Fault("mask-off-by-one", VISIBLE_KEYS, "position + 1,", "position + 2,", "next word"),
        ],
    ),
    Exercise("hide", 5, "04-masks/README.md#the-idea", [HIDE], uses=["visible-keys"]),
    Exercise(
        "attend",
        10,
        "03-attention/README.md#one-word-then-all-of-them",
        [ATTEND],
        uses=["scores", "softmax", "visible-keys", "hide"],
    ),
]

BUGS = [
    Fault(
        "scale-by-vocabulary",
        EMBED,
        "static_cast<Real>(table.columns())",
        "static_cast<Real>(table.rows())",
        "Adding unused words to the vocabulary changes the attention weights of a sentence.",
    ),
    Fault(
        "mask-not-passed-on",
        PACKED,
        "heads, scope.mask)",
        "heads)",
        "A decoder does splendidly in training, and writes nonsense when it is on its own.",
    ),
    Fault(
        "bias-overwritten",
        LINEAR,
        "add_product(y, x.value(), w.value());        // y += x W",
        "multiply(y, x.value(), w.value(), 0);        // x W",
        "A word whose vector is all zeros gets a value of all zeros, whatever has been learnt.",
    ),
    Fault(
        "pasted-in-wrong-row",
        PACKED,
        "sentence.z, queries.first",
        "sentence.z, s",
        "A sentence comes out right alone, and wrong when it is the second of a batch.",
    ),
]


def attention_weights(dice: Dice) -> Question:
    q, keys = dice.numbers(4, 1, 2), [dice.numbers(4, -1, 2) for _ in range(3)]
    scores = [dot(q, k) / 2 for k in keys]
    return Question(
        f"With $d_k = 4$, the query {show(*q)} meets the keys {show(*keys[0])}, {show(*keys[1])}"
        f" and {show(*keys[2])}. Find its three attention weights.",
        f"The dot products, divided by √4, are {show(*scores)}. Take their softmax.",
        softmax(scores),
        f"return attend({matrix(q)}, {matrix(*keys)}, zeros(3, 1)).weights;",
    )


def masked_result(dice: Dice) -> Question:
    scores, values = dice.different(3, 0, 4), [dice.numbers(2, 0, 6) for _ in range(3)]
    weights = softmax(scores[:2])
    return Question(
        f"In a sentence of three words, the second word's scores, already divided, are"
        f" {show(*scores)}. The values are {show(*values[0])}, {show(*values[1])} and"
        f" {show(*values[2])}. Find that word's $z$ under the causal mask.",
        f"It sees the first word and itself, with the weights {show(*weights)}.",
        [dot(weights, column) for column in zip(*values[:2], strict=True)],
        f"""const Matrix weights =
                softmax_rows(Mask::causal().hide(repeat_row({matrix(scores)}, 3)));
            return pick_rows(product(weights, {matrix(*values)}), {{1}});""",
        rounding=0.002,
    )


def hidden_scores(dice: Dice) -> Question:
    words = dice.among(range(4, 10), range(20, 1200))
    filler = dice.among(range(2, 6), range(2, 1000))
    tokens, triangle = words + filler, words * (words + 1) // 2
    return Question(
        f"A sentence of {words} words is padded to {tokens} tokens. How many of its"
        f" {tokens} × {tokens} scores are hidden under the causal and the padding mask together?"
        " Count the fillers' own rows too.",
        f"The words see 1 + … + {words} = {triangle} keys, and each filler sees {words}. That"
        f" leaves {triangle + filler * words} of the {tokens**2} scores visible.",
        [tokens**2 - triangle - filler * words],
        f"""const Mask both = Mask::causal().combined_with(Mask::padding({words}));
            const Matrix scores = both.hide(zeros({tokens}, {tokens}));
            return numbers({{1.0 * std::count(scores.begin(), scores.end(), -infinity)}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    x, scores = own_example(dice)
    width = dice.randint(300, 4000)
    seen, hidden, changed = dice.different(3, 0, 3)
    value = dice.number(2, 9)
    return {
        "x": x,
        "divided": show(*softmax([score / 8 for score in scores])),
        "undivided": show(*softmax(scores)),
        "width": width,
        "typical": show(math.sqrt(width)),
        "seen": show(seen),
        "hidden": show(hidden),
        "changed": show(changed),
        "value": show(value),
        "results": show(*(value * softmax([seen, other])[0] for other in (hidden, changed))),
    }


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="Attention and masks",
    chapters=[1, 2, 3, 4],
    hours="6 to 8",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="04-masks/README.md#packing-a-batch-without-filler",
    bug_uses=["scores", "softmax", "visible-keys", "hide", "attend"],
    questions=[attention_weights, masked_result, hidden_scores],
)
