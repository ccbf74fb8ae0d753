"""What the reader writes in each chapter. Most are the assignments' own exercises."""

from material import Exercise, Fault, Function, load_assignment

EMBED = Function(
    "ops/embed.cpp",
    "embed",
    """Make a Matrix y with one scaled row of table.value() for each id. Refuse an id beyond the
    table, with require(condition, "message"). clearhead/tensor/matrix.hpp has what a Matrix can
    do. End with this line, which chapter 12 explains: return taped(y, embed_backward, ids,
    table);""",
)
LINEAR = Function(
    "ops/linear.cpp",
    "linear",
    """Make a Matrix y from x.value(), w.value() and b.value(), which has one row. product(a, b)
    multiplies two matrices. End with this line, which chapter 12 explains: return taped(y,
    linear_backward, x, w, b);""",
)
RELU = Function(
    "ops/relu.cpp",
    "relu",
    """Make a Matrix y from x.value(), entry by entry. End with this line, which chapter 12
    explains: return taped(y, relu_backward, x);""",
)
FEED_FORWARD = Function(
    "layers/feed_forward.cpp",
    "FeedForward::operator()",
    "Use the members `expand`, `contract` and `activation`. Each is called like a function.",
)
MAPS = Function(
    "models/attention_maps.cpp",
    "Transformer::attention_maps",
    """Run encode and decode as logits() does, on Sentences made from the ids. Give each an empty
    Noise, {}, and the address of an AttentionMaps to fill in. The start token is
    config_.ids.start.""",
)

EXTRA = {
    1: Exercise(
        "embed",
        0,
        "01-embeddings/README.md#the-equation",
        [EMBED],
        mistakes=[Fault("unscaled", EMBED, "table.columns()", "1", "not multiplied")],
    ),
    2: Exercise(
        "linear",
        0,
        "02-projections/README.md#the-equation",
        [LINEAR],
        mistakes=[Fault("turned", LINEAR, "w.value())", "transposed(w.value()))", "transposed")],
    ),
    6: Exercise(
        "feed-forward",
        0,
        "06-feed-forward/README.md#the-equation",
        [RELU, FEED_FORWARD],
        mistakes=[Fault("unbent", FEED_FORWARD, "activation(expand(x))", "expand(x)", "missing")],
    ),
    18: Exercise(
        "maps",
        0,
        "18-attention-maps/README.md#looking",
        [MAPS],
        mistakes=[
            Fault(
                "unshifted",
                MAPS,
                "shifted_right(target, config_.ids.start)",
                "target",
                "not shifted",
            )
        ],
    ),
}

# For each chapter: the assignment, and the ids of its exercises, each after those that it uses.
BORROWED = {
    3: (1, "scores softmax attend"),
    4: (1, "visible-keys hide"),
    5: (2, "head-columns multi-head"),
    7: (2, "standardise layer-norm residual"),
    8: (2, "sinusoids"),
    9: (3, "encoder-layer"),
    10: (3, "scopes decoder-layer shift"),
    11: (4, "shares loss"),
    12: (4, "softmax-gradient attention-gradient"),
    13: (4, "adam"),
    14: (3, "greedy"),
    15: (5, "merge encode"),
    16: (5, "ngrams"),
    17: (5, "length-penalty beam"),
}


def chosen(chapter: int) -> tuple[str, list[Exercise]]:
    """The CMake target that holds the chapter's checks, and its exercises."""
    if chapter in EXTRA:
        return f"checks_ch{chapter:02}", [EXTRA[chapter]]
    number, ids = BORROWED[chapter]
    stubs = {exercise.id: exercise for exercise in load_assignment(number).stubs}
    return f"checks_{number}", [stubs[name] for name in ids.split()]


CHAPTERS = {chapter: chosen(chapter) for chapter in sorted(EXTRA | BORROWED)}
