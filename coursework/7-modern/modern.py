"""Assignment 7: RMSNorm, SwiGLU, grouped queries and the cache."""

import math
from pathlib import Path

from arithmetic import Dice, dot, matrix, show, softmax
from material import Assignment, Exercise, Fault, Function, Question

INVERSE_RMS = Function(
    "ops/rms_norm.cpp", "inverse_rms", "Return 1 / r for one token's row, with ε inside the root."
)
RMS_NORM = Function(
    "ops/rms_norm.cpp",
    "rms_norm",
    """Make a Matrix y with one row for each token, from x.value() and the one row of gain.value().
    End with: return taped(y, rms_norm_backward, x, gain, epsilon);""",
)
RMS_BACKWARD = Function(
    "ops/rms_norm.cpp",
    "rms_norm_backward",
    """Add to tape.gradient(x) and tape.gradient(gain), which may hold something already. The gain
    serves every token. You may overwrite dy.""",
)
SILU = Function(
    "ops/gate.cpp",
    "silu",
    "Use the helper above, and the rule below. gelu, in gelu.cpp, is the pattern to follow.",
    patterns=(Function("ops/gelu.cpp", "gelu"), Function("ops/gelu.cpp", "gelu_tanh")),
)
SILU_BACKWARD = Function(
    "ops/gate.cpp", "silu_backward", "Add to tape.gradient(x). You may overwrite dy."
)
TIMES_BACKWARD = Function(
    "ops/gate.cpp",
    "times_backward",
    "Add to the gradients of both factors. `gated`, in gate.hpp, shows how SwiGLU uses it.",
)
SHARED = Function(
    "ops/grouped_attention.cpp",
    "shared_columns",
    "`all` is K or V, which has fewer heads than Q. head_columns, in heads.hpp, cuts out one head.",
)
GROUPS = Function(
    "ops/grouped_attention.cpp",
    "attend_groups",
    """Call check_groups. Then run attend for each head of Q, on that head's columns of Q
    and on the columns of K and V that it shares; scope.group is the size of a group. Return every
    head's weights, and their results side by side. If scope.bias is set, run attend_with_bias in
    its place, with the head's offset_bias.""",
)
APPEND = Function(
    "layers/key_values.cpp",
    "KeyValueCache::append",
    """Hypothesis i has the rows newest_[i] of `newest`. Copy them into past.mutable_value(), as the
    last of its rows places_[i], whose count already includes them.""",
)
RUN_HEADS = Function(
    "layers/multi_head_attention.cpp",
    "MultiHeadAttention::run_heads",
    """There are four optional steps. If `norms` is set, apply its two norms to q and k with
    in_each_head. If positions.rope is set, rotate q and k with rotate_pairs, by its
    rows for the query_positions. If the scope has a cache, extend it, and go on with the
    keys and values that it returns. If positions.bias is set, put it into the scope, scaled by its
    gain. Then set scope.group, call the mechanism, and return what detail::show_heads makes of its
    result.""",
)

ACTIVATION = Function("layers/feed_forward.cpp", "activation_of")
POSITIONS = Function("ops/packed_attention.cpp", "query_positions")
SHARE = Function("ops/gelu.cpp", "exact_share")

EQUATION = "28-modern-block/README.md#the-equation"
GRADIENTS = "28-modern-block/README.md#the-gradients"
CACHE = "17-beam-search/README.md#the-cache"
STUBS = [
    Exercise(
        "rms-norm",
        10,
        EQUATION,
        [INVERSE_RMS, RMS_NORM],
        mistakes=[Fault("sum-of-squares", INVERSE_RMS, "(x.size())", "(1)", "not their mean")],
    ),
    Exercise(
        "rms-gradient",
        5,
        GRADIENTS,
        [RMS_BACKWARD],
        uses=["rms-norm"],
        mistakes=[Fault("one-path", RMS_BACKWARD, "* stretch", "* 0 * stretch", "through r")],
    ),
    Exercise(
        "swiglu",
        10,
        EQUATION,
        [SILU, SILU_BACKWARD, TIMES_BACKWARD],
        mistakes=[Fault("only-sigmoid", SILU, "x.value() * sigmoid", "sigmoid", "sigmoid alone")],
    ),
    Exercise(
        "groups",
        10,
        EQUATION,
        [SHARED, GROUPS],
        mistakes=[
            Fault("groups-in-turn", SHARED, "head / group", "head % (heads / group)", "neighbour")
        ],
    ),
    Exercise("append", 5, CACHE, [APPEND]),
    Exercise(
        "cache",
        10,
        CACHE,
        [RUN_HEADS],
        uses=["append"],
        mistakes=[
            Fault("keys-unturned-in-cache", RUN_HEADS, "k = rotate_pairs(k, sin_cos);", "", "keys")
        ],
    ),
]

BUGS = [
    Fault(
        "positions-restart",
        POSITIONS,
        "keys - count + i",
        "i",
        "A model reads its prompt well, and loses its sense of order as soon as it writes.",
    ),
    Fault(
        "wrong-bend",
        ACTIVATION,
        "gated<silu>",
        "gated<relu>",
        "Models that we train ourselves learn well, and one published family writes badly.",
    ),
    Fault(
        "bell-too-narrow",
        SHARE,
        "x / root_2",
        "x * root_2",
        "One smooth activation is closer to a ReLU than it should be.",
    ),
]


def normalised_row(dice: Dice) -> Question:
    x, gain = dice.different(4, -3, 6), dice.numbers(4, 1, 3)
    root = math.sqrt(dot(x, x) / 4)
    return Question(
        f"Find the RMSNorm of {show(*x)}, with the gain {show(*gain)}. Ignore ε.",
        f"The squares add up to {show(dot(x, x))}, so r = {show(root)}.",
        [entry * factor / root for entry, factor in zip(x, gain, strict=True)],
        f"return rms_norm(Tensor({matrix(x)}), Tensor({matrix(gain)}), 0).value();",
    )


def gated_units(dice: Dice) -> Question:
    gates, values = dice.different(2, -2, 3), dice.different(2, 1, 7)
    bent = [gate * softmax([gate, 0])[0] for gate in gates]
    return Question(
        f"In a SwiGLU network, two hidden units have the gates {show(*gates)} and the values"
        f" {show(*values)}. What do they pass to the last matrix?",
        f"The SiLUs of the gates are {show(*bent)}. Each multiplies its value.",
        [gate * value for gate, value in zip(bent, values, strict=True)],
        f"return gated<silu>(Tensor({matrix([*gates, *values])})).value();",
    )


def cache_size(dice: Dice) -> Question:
    layers, shared, group = dice.randint(2, 12), dice.randint(1, 4), dice.randint(2, 4)
    d_k, tokens = dice.among([8, 16, 32], range(8, 65)), dice.among(range(10, 99), range(10, 400))
    return Question(
        f"A decoder has {layers} layers, each with {shared * group} heads of queries in groups of"
        f" {group}, and $d_k = d_v = {d_k}$. How many numbers does its cache hold for"
        f" {tokens} tokens?",
        f"A token has a key and a value for each group in each layer, and a layer has {shared}.",
        [2 * layers * shared * d_k * tokens],
        f"""const LayerShape shape{{.heads = {shared * group}, .d_k = {d_k}, .d_v = {d_k},
                                   .kv_heads = {shared}}};
            return whole_numbers({{{tokens} * cached_numbers(shape, {layers})}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    who = dice.choice(["A woman", "A man", "A boy", "A girl", "A dog", "A cat"])
    what = dice.choice(["is buying", "is washing", "is looking at", "is carrying", "is sitting"])
    return {"seed": dice.randint(1000, 999_999), "prompt": f"{who} {what}"}


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="Today's models",
    chapters=[17, 28, 29, 30],
    hours="10 to 12",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="28-modern-block/README.md#the-idea",
    bug_uses=["swiglu"],
    questions=[normalised_row, gated_units, cache_size],
)
