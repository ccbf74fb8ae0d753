"""The exercises that no assignment has. Those of chapter NN are checked by checks/chNN.cpp."""

from material import Exercise, Fault, Function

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

KEEP_LARGEST = Function(
    "decode/sampling.cpp",
    "keep_largest",
    """A k of 0 means no limit. likeliest(s, k) gives the ids of the k largest logits, and the
    constant `impossible` is minus infinity.""",
)
TEMPERATURE = Function(
    "decode/sampling.cpp",
    "divide_by_temperature",
    "Overwrite each logit of the row. The temperature is above 0. row_max(s) is the largest logit.",
)
TOKEN_AT = Function(
    "decode/sampling.cpp",
    "token_at",
    """u is at least 0 and below 1. Never return a token whose probability is 0, even if rounding
    leaves the sum of all of them short of u.""",
)
NUCLEUS = Function(
    "decode/sampling.cpp",
    "keep_nucleus",
    """`share` is the chapter's p, and a share of 1 keeps everything. likeliest(p, p.size()) gives
    all the ids, the likeliest first. Set the probabilities that you drop to 0.""",
)
LOW_RANK = Function(
    "ops/low_rank.cpp",
    "add_low_rank",
    """Make a Matrix h, which is x A, and from it the Matrix `sum`. Never form A B, which is as
    large as W. End with: return taped(sum, add_low_rank_backward, y, x, a, b, h);""",
)
LOW_RANK_BACKWARD = Function(
    "ops/low_rank.cpp",
    "add_low_rank_backward",
    """Four tensors need a gradient: b, a, x and y. add_product(tape.gradient(t), m, n) adds the
    product of m and n to what t has already, and tape.add_gradient(t, m) adds m.""",
)
TAKE_IN = Function(
    "ops/tiles.cpp",
    "RunningSoftmax::take_in",
    """Bring the members `largest` and `total` up to date, overwrite each score with its share, and
    return the factor c. If every score so far is `hidden`, make the shares 0 and return 0.""",
)
IN_TILES = Function(
    "ops/tiles.cpp",
    "attend_in_tiles",
    """Keep a row of z and a RunningSoftmax for each query. visible_tiles and tile_scores give the
    tiles and their scores. v.take_rows(tile.keys) has a tile's values, and add_rows(z, m, first)
    adds m to the rows of z from `first` on. Divide by the totals at the end.""",
)
MEAN = Function(
    "ops/pooling.cpp",
    "mean_rows",
    """Make a Matrix y with one row for each range, which has the members `first` and `count`. End
    with: return taped(y, mean_rows_backward, x, ranges);""",
)
MEAN_BACKWARD = Function(
    "ops/pooling.cpp",
    "mean_rows_backward",
    "Add to tape.gradient(x), which may hold something already. dy has one row for each range.",
)
ROUND = Function(
    "tensor/rounding.cpp",
    "round_between",
    """Pass the scale through nearest_bf16. One byte stores the zero, so round it to a multiple of
    2^bits / 256, and to at most 255 times that. Then give each weight its nearest level. If the
    scale is 0, return a block of zeros.""",
)
TOP_ROUTES = Function(
    "ops/routing.cpp",
    "top_routes",
    """Start from Routes routes(columns(scores)), which has an empty list for each expert. Take the
    tokens in order. routes[e].push_back({token, 1}) sends one to expert e.""",
)
GATES = Function(
    "ops/routing.cpp",
    "route_gates",
    """Make a Matrix `gates`. softmax_rows turns a score of `not_chosen` into 0. End with: return
    taped(gates, route_gates_backward, scores, gates);""",
)
MIX = Function(
    "ops/routing.cpp",
    "mix_experts",
    """Make a Matrix y with one row for each token. Row i of outputs[e] belongs to the token
    routes[e][i].first. End with: return taped(y, mix_experts_backward, outputs, gates, routes);""",
)

OWN = {
    1: [
        Exercise(
            "embed",
            0,
            "01-embeddings/README.md#the-equation",
            [EMBED],
            mistakes=[Fault("unscaled", EMBED, "table.columns()", "1", "not multiplied")],
        )
    ],
    2: [
        Exercise(
            "linear",
            0,
            "02-projections/README.md#the-equation",
            [LINEAR],
            mistakes=[
                Fault("turned", LINEAR, "w.value())", "transposed(w.value()))", "transposed")
            ],
        )
    ],
    6: [
        Exercise(
            "feed-forward",
            0,
            "06-feed-forward/README.md#the-equation",
            [RELU, FEED_FORWARD],
            mistakes=[
                Fault("unbent", FEED_FORWARD, "activation(expand(x))", "expand(x)", "missing")
            ],
        )
    ],
    18: [
        Exercise(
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
        )
    ],
    24: [
        Exercise(
            "reshape",
            0,
            "24-family/README.md#the-equation",
            [KEEP_LARGEST, TEMPERATURE],
            mistakes=[Fault("hotter", TEMPERATURE, "/ temperature", "* temperature", "multiplied")],
        ),
        Exercise(
            "draw",
            0,
            "24-family/README.md#by-hand",
            [TOKEN_AT],
            mistakes=[Fault("no-sum", TOKEN_AT, "reached +=", "reached =", "running sum")],
        ),
    ],
    29: [
        Exercise(
            "top-p",
            0,
            "29-own-gpt/README.md#by-hand",
            [NUCLEUS],
            mistakes=[
                Fault("stops-short", NUCLEUS, "kept < share", "kept + p(token) <= share", "crosses")
            ],
        ),
    ],
    32: [
        Exercise(
            "low-rank",
            0,
            "32-lora/README.md#the-equation",
            [LOW_RANK],
            mistakes=[
                Fault("no-base", LOW_RANK, "sum = y.value()", "sum = 0 * y.value()", "update alone")
            ],
        ),
        Exercise(
            "low-rank-gradient",
            0,
            "32-lora/README.md#the-equation",
            [LOW_RANK_BACKWARD],
            mistakes=[
                Fault(
                    "no-way-back",
                    LOW_RANK_BACKWARD,
                    "tape.add_gradient(y, std::move(dy));",
                    "",
                    "passed on",
                )
            ],
        ),
    ],
    33: [
        Exercise(
            "running-softmax",
            0,
            "33-tiles/README.md#the-equation",
            [TAKE_IN],
            mistakes=[Fault("no-shrink", TAKE_IN, "shrink * total", "total", "old total")],
        ),
        Exercise(
            "tiles",
            0,
            "33-tiles/README.md#the-equation",
            [IN_TILES],
            mistakes=[
                Fault(
                    "undivided",
                    IN_TILES,
                    "head.softmaxes[query].per_total()",
                    "Real{1}",
                    "not divided",
                )
            ],
        ),
    ],
    35: [
        Exercise(
            "mean",
            0,
            "35-classifying/README.md#the-equation",
            [MEAN, MEAN_BACKWARD],
            mistakes=[Fault("sum", MEAN, "<Real>(n)", "<Real>(1)", "sum")],
        ),
    ],
    39: [
        Exercise(
            "round",
            0,
            "39-fewer-bits/README.md#the-equation",
            [ROUND],
            mistakes=[Fault("rounds-down", ROUND, " + 0.5F", "", "rounded down")],
        ),
    ],
    40: [
        Exercise(
            "router",
            0,
            "40-experts/README.md#the-equation",
            [TOP_ROUTES, GATES],
            mistakes=[Fault("all-scores", GATES, "not_chosen", "0", "not chosen")],
        ),
        Exercise(
            "mix",
            0,
            "40-experts/README.md#the-equation",
            [MIX],
            mistakes=[Fault("last-wins", MIX, "+= gates", "= gates", "replaces")],
        ),
    ],
}
