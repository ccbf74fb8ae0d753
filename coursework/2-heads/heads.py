"""Assignment 2: multi-head attention, layer norm and positions."""

import math
from pathlib import Path

from arithmetic import Dice, matrix, own_example, show, softmax
from material import Assignment, Exercise, Fault, Function, Question

HEAD_COLUMNS = Function(
    "ops/heads.cpp",
    "head_columns",
    """Return a view of the columns that belong to head number `head`, counted from 0. Refuse, with
    require(condition, "message"), a number of heads that cannot share the columns evenly.
    clearhead/tensor/block.hpp has what a Block can do.""",
)
MULTI_HEAD = Function(
    "layers/multi_head_attention.cpp",
    "MultiHeadAttention::operator()",
    """Project the queries, the keys and the values: which of the two tensors asks, and which
    answers? A Linear is called like a function. run_heads(q, k, v, scope) runs all the heads and
    joins their results, and then one projection remains.""",
)
STANDARDISE = Function(
    "ops/layer_norm.cpp",
    "standardise",
    """x and x_hat are views of rows of equal length, with entries x(j). Write the standardised
    entries into x_hat, and return the number that you divided by. ε is layer_norm_epsilon.""",
)
LAYER_NORM = Function(
    "ops/layer_norm.cpp",
    "layer_norm",
    """Make a Matrix y with one row for each token, from x.value(), gain.value() and bias.value().
    standardise writes to a Row variable, so give the row a name first. End with the following
    line, which chapter 12 explains: return taped(y, layer_norm_backward, x, gain, bias);""",
)
RESIDUAL = Function(
    "layers/residual.cpp",
    "Residual::connect",
    """Handle all three values of `placement`, which shape.hpp lists. Add Tensors with +, and not
    their matrices, or training could not follow the sum. `norm` is a std::optional.""",
)
INTERLEAVED = Function(
    "layers/positions.cpp",
    "interleaved_entry",
    "Return the entry in this column, by the formula above. Dividing two Sizes rounds down.",
)
HALVES = Function(
    "layers/positions.cpp",
    "halves_entry",
    """Return the entry in this column, by the formula above. If d_model is odd, n is rounded down
    and the last column is 0. If n is 1, the one exponent is 0.""",
)

ATTEND_HEADS = Function("ops/heads.cpp", "attend_heads")
FEED_FORWARD = Function("layers/feed_forward.cpp", "FeedForward::operator()")
RELU = Function("ops/relu.cpp", "relu")

STUBS = [
    Exercise("head-columns", 5, "05-multi-head/README.md#the-code", [HEAD_COLUMNS]),
    Exercise("multi-head", 10, "05-multi-head/README.md#the-equation", [MULTI_HEAD]),
    Exercise(
        "standardise",
        10,
        "07-residual-norm/README.md#the-equation",
        [STANDARDISE],
        mistakes=[
            Fault("n-minus-1", STANDARDISE, "x_hat) / n;", "x_hat) / (n - 1);", "by n − 1"),
            Fault(
                "epsilon-outside",
                STANDARDISE,
                "variance + layer_norm_epsilon)",
                "variance) + layer_norm_epsilon",
                "outside the root",
            ),
        ],
    ),
    Exercise(
        "layer-norm", 10, "07-residual-norm/README.md#the-equation", [LAYER_NORM], ["standardise"]
    ),
    Exercise(
        "residual",
        5,
        "07-residual-norm/README.md#where-the-norm-stands",
        [RESIDUAL],
        uses=["standardise", "layer-norm"],
    ),
    Exercise(
        "sinusoids",
        10,
        "08-positions/README.md#the-equation",
        [INTERLEAVED, HALVES],
        mistakes=[Fault("own-frequency", INTERLEAVED, "(2 * i)", "(column)", "share one")],
    ),
]

BUGS = [
    Fault(
        "relu-last",
        FEED_FORWARD,
        "contract(activation(expand(x)))",
        "activation(contract(expand(x)))",
        "One sub-layer can raise a token's features, but never lowers any.",
    ),
    Fault(
        "heads-reversed",
        ATTEND_HEADS,
        "0, i * columns(head.z)",
        "0, (heads - 1 - i) * columns(head.z)",
        "A trained model with one head works, and one with several gives nonsense.",
    ),
    Fault(
        "relu-mirrors",
        RELU,
        "xt::maximum(x.value(), Real{0})",
        "xt::maximum(x.value(), -x.value())",
        "While the biases are 0, one sub-layer treats a vector and its negative alike.",
    ),
    Fault(
        "heads-unmasked",
        ATTEND_HEADS,
        "own(v), mask)",
        "own(v))",
        "A sentence's result depends on how much padding follows it.",
    ),
]


def attention_parameters(dice: Dice) -> Question:
    d_model = dice.among([24, 32, 40, 48, 64], range(24, 400))
    heads = dice.among(range(2, 7), range(2, 13))
    d_k, d_v = dice.sample(range(3, 65 if dice.marked else 12), 2)
    inward, outward = (d_model + 1) * heads * (2 * d_k + d_v), (heads * d_v + 1) * d_model
    return Question(
        f"A multi-head attention has $d_\\text{{model}} = {d_model}$, {heads} heads, $d_k = {d_k}$"
        f" and $d_v = {d_v}$. All four projections have biases. How many numbers does it learn?",
        f"W^Q, W^K and W^V have {inward} with their biases, and W^O has {outward}.",
        [inward + outward],
        f"""const Parameters all;
            const MultiHeadAttention layer(all, {{{d_model}, {heads}, {d_k}, {d_v}}});
            return whole_numbers({{all.count()}});""",
    )


def normalised_sum(dice: Dice) -> Question:
    total, x = dice.different(4, 0, 9), dice.different(4, 0, 4)
    added = [a - b for a, b in zip(total, x, strict=True)]
    mean = sum(total) / 4
    variance = sum((entry - mean) ** 2 for entry in total) / 4
    return Question(
        f"A sub-layer turns $x$ = {show(*x)} into {show(*added)}. What does its post-norm residual"
        " connection give, with gain 1 and bias 0? Ignore ε.",
        f"The sum is {show(*total)}, with mean {show(mean)} and variance {show(variance)}.",
        [(entry - mean) / math.sqrt(variance) for entry in total],
        f"""const auto sublayer = [](const Tensor&) {{ return Tensor({matrix(added)}); }};
            return Residual(Parameters(), 4, Norm::post)(Tensor({matrix(x)}), sublayer).value();""",
    )


def position_encoding(dice: Dice) -> Question:
    position = dice.among(range(3, 61), range(3, 500))
    base = dice.randint(100, 99_999) if dice.marked else 10_000
    other_base = f", but with {base} in place of 10000" if dice.marked else ""
    angles = [position, position / math.sqrt(base)]
    return Question(
        f"Find the encoding of position {position}, by the paper's formula with"
        f" $d_\\text{{model}} = 4${other_base}. Angles are in radians.",
        f"The two angles are {show(*angles)}. Each gives a sine and then a cosine.",
        [wave(angle) for angle in angles for wave in (math.sin, math.cos)],
        f"""const Matrix table = sinusoids({position + 1}, 4, SinusoidLayout::interleaved, {base});
            return pick_rows(table, {{{position}}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    x, scores = own_example(dice)
    (first, second), distance = sorted(dice.sample(range(60), 2)), dice.randint(2, 39)
    return {
        "x": x,
        "head_0": show(*softmax([score / 8 for score in scores])),
        "head_1": show(*softmax([-score / 8 for score in scores])),
        "pairs": f"{first} and {first + distance}, and {second} and {second + distance}",
        "distance": distance,
        "product": show(math.cos(distance) + math.cos(distance / 100)),
    }


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="Multi-head attention, layer norm and positions",
    chapters=[5, 6, 7, 8],
    hours="6 to 8",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="05-multi-head/README.md#the-idea",
    bug_uses=["head-columns"],
    questions=[attention_parameters, normalised_sum, position_encoding],
)
