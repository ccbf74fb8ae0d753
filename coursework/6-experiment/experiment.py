"""Assignment 6: an experiment with position schemes, and its report."""

import math
from pathlib import Path

from arithmetic import Dice, dot, matrix, show, softmax
from material import Assignment, Exercise, Fault, Function, Question

ROTATE = Function(
    "ops/rotary.cpp",
    "rotate",
    """x is your own copy, [tokens, heads · d_k], and `sin_cos` is [tokens, d_k]. Turn each pair of
    neighbouring columns, in every head, and return x. rotary.hpp describes `sin_cos`.""",
)
ALIBI = Function(
    "layers/position_schemes.cpp",
    "alibi_table",
    """position_schemes.hpp gives the shape and the slopes. The middle column is for a distance of
    0. A Size cannot be negative, and dividing two of them rounds down.""",
)
OFFSET = Function(
    "ops/biased_attention.cpp",
    "offset_column",
    "biased_attention.hpp describes the table, under offset_bias. A Size cannot be negative.",
)
FEATURES = Function(
    "ops/random_features.cpp",
    "log_features",
    """random_features.hpp has the formula, and `directions` has one ω in each row. `shrunk`, above,
    turns a copy of x into u.""",
)

INPUT = Function("layers/position_schemes.cpp", "InputPositions::operator()")
ROTARY = Function("layers/multi_head_attention.cpp", "MultiHeadAttention::run_heads")
POSITIONS = Function("ops/packed_attention.cpp", "query_positions")
CAUSAL = Function("ops/linear_attention.cpp", "causal_product")

SCHEMES = "21-position-schemes/README.md#the-equation"
STUBS = [
    Exercise(
        "rope",
        10,
        SCHEMES,
        [ROTATE],
        mistakes=[Fault("clockwise", ROTATE, "direction * ", "-direction * ", "the wrong way")],
    ),
    Exercise("offsets", 5, SCHEMES, [OFFSET]),
    Exercise("alibi", 5, SCHEMES, [ALIBI]),
    Exercise("features", 10, "22-performer/README.md#the-equation", [FEATURES]),
]

BUGS = [
    Fault(
        "positions-replace-tokens",
        INPUT,
        "x + (*learned)(positions)",
        "(*learned)(positions)",
        "With one scheme, a model gives the same answers whatever its input.",
    ),
    Fault(
        "keys-unturned",
        ROTARY,
        "        k = rotate_pairs(k, sin_cos);\n",
        "",
        "A scheme that should sense the distance between two tokens senses only where one stands.",
    ),
    Fault(
        "queries-start-at-0",
        POSITIONS,
        "keys - count + i",
        "i",
        "With one scheme, a model trains well, and decodes badly only when it uses the cache.",
    ),
    Fault(
        "performer-peeks",
        CAUSAL,
        "j = i + 1;",
        "j = i + 2;",
        "One kind of decoder predicts the next token far better than any honest model could.",
    ),
]


def rotated_score(dice: Dice) -> Question:
    q, k = dice.numbers(2, 1, 3), dice.numbers(2, 1, 3)
    key, distance = dice.randint(1, 9), dice.randint(1, 4)
    across = q[0] * k[1] - q[1] * k[0]
    return Question(
        f"With $d_k = 2$, RoPE turns a vector by its position, in radians. The query {show(*q)}"
        f" stands at position {key + distance}, and the key {show(*k)} at {key}. Find their dot"
        " product after turning.",
        f"Only the distance matters: {show(dot(q, k))} cos {distance} + ({show(across)})"
        f" sin {distance}.",
        [dot(q, k) * math.cos(distance) + across * math.sin(distance)],
        f"""const Matrix sin_cos = pick_rows(sinusoids(20, 2), {{{key + distance}, {key}}});
            const Matrix both = rotate_pairs(Tensor({matrix(q, k)}), sin_cos).value();
            return numbers({{row_dot(row(both, 0), row(both, 1))}});""",
    )


def alibi_weights(dice: Dice) -> Question:
    head, scores = dice.randint(1, 3), dice.numbers(3, 0, 3, 2)
    biased = [score - (2 - place) / 2**head for place, score in enumerate(scores)]
    return Question(
        f"ALiBi has 8 heads, counted from 1. In head {head}, the last of three tokens has the"
        f" divided scores {show(*scores)}. Find its weights.",
        f"The slope is {show(2**-head)}, so the scores become {show(*biased)}.",
        softmax(biased),
        f"""const Matrix bias = offset_bias(alibi_table(8, 3), {head - 1}, 1, 3);
            return softmax_rows({matrix(scores)} + bias);""",
    )


def linear_attention(dice: Dice) -> Question:
    q, keys = dice.numbers(2, 1, 4), [dice.numbers(2, 1, 4) for _ in range(3)]
    values = dice.different(3, 1, 9)
    matches = [dot(q, k) for k in keys]
    return Question(
        f"In linear attention a query has the features {show(*q)}, and three keys {show(*keys[0])},"
        f" {show(*keys[1])} and {show(*keys[2])}. The keys' values are the single numbers"
        f" {values[0]}, {values[1]} and {values[2]}. Find $z$.",
        f"The query's dot products with the keys are {show(*matches)}. They weight the values.",
        [dot(matches, values) / sum(matches)],
        f"""return attend_linearly(xt::log({matrix(q)}), xt::log({matrix(*keys)}),
                                   transposed({matrix(values)})).z;""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    return {"seed": dice.randint(1000, 999_999)}


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="An experiment and its report",
    chapters=[19, 21, 22],
    hours="12 to 16",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="21-position-schemes/README.md#the-idea",
    bug_uses=["rope"],
    questions=[rotated_score, alibi_weights, linear_attention],
)
