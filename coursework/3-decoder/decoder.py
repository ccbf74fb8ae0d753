"""Assignment 3: the encoder-decoder, and decoding."""

import math
from pathlib import Path

from arithmetic import Dice, matrix, show
from material import Assignment, Exercise, Fault, Function, Question

ENCODER_LAYER = Function(
    "layers/encoder.cpp",
    "EncoderLayer::operator()",
    """Run the two sub-layers that encoder.hpp lists, each inside its own Residual. A Residual takes
    its input and a function, such as the lambda [&](const Tensor& h) { return ...; }, which must
    work on h, because that may have been normalised. Pass each sub-layer's result through
    `dropout`, which is called like a function. An attention takes who asks, who answers, and
    the scope.""",
)
SCOPES = Function(
    "layers/decoder.cpp",
    "decoder_scopes",
    """Fill in two Scopes, which clearhead/ops/packed_attention.hpp describes. For each, decide
    whose rows ask, whose rows answer, and whether anything is hidden.""",
)
DECODER_LAYER = Function(
    "layers/decoder.cpp",
    "DecoderLayer::operator()",
    """As in the encoder's layer, dropout included, but with the three sub-layers that decoder.hpp
    lists. Each kind of attention has its own scope.""",
)
SHIFT = Function(
    "models/transformer.cpp",
    "shifted_right",
    """Shift each sentence by itself, keeping its length, and add it to a new Sentences.
    clearhead/tensor/packing.hpp shows where a sentence's ids lie. The start token is `start`.""",
)
GREEDY = Function(
    "decode/greedy.cpp",
    "greedy_search",
    """There are limits.size() sentences. Begin with starts(), and keep giving the predictor one
    Extension for each output that is unfinished; predictor.hpp describes both, and greedy.hpp says
    when an output is finished. Once one has, row i of the logits no longer belongs to sentence
    i, so keep track. row_argmax finds the best token, and predictor.special_ids() has the start and
    end tokens.""",
    twins=(Function("decode/sampling.cpp", "sample"),),
)

ENCODER = Function("layers/encoder.cpp", "Encoder::operator()")
DECODE = Function("models/transformer.cpp", "Transformer::decode")
LOGITS = Function("models/transformer.cpp", "Transformer::logits")
LAST_ROWS = Function("decode/predictor.cpp", "last_rows")

STUBS = [
    Exercise("encoder-layer", 10, "09-encoder/README.md#the-equation", [ENCODER_LAYER]),
    Exercise(
        "scopes",
        5,
        "10-decoder/README.md#the-idea",
        [SCOPES],
        mistakes=[Fault("no-mask", SCOPES, "Mask::causal()", "Mask::none()", "sees its answer")],
    ),
    Exercise("decoder-layer", 15, "10-decoder/README.md#the-equation", [DECODER_LAYER]),
    Exercise("shift", 5, "10-decoder/README.md#the-shifted-target", [SHIFT]),
    Exercise("greedy", 15, "14-copy-task/README.md#greedy-decoding", [GREEDY]),
]

BUGS = [
    Fault(
        "first-layer-again",
        ENCODER,
        "x = layer(x, scope, dropout)",
        "x = layers.front()(x, scope, dropout)",
        "After training, many of a deep model's weights still have their starting values.",
    ),
    Fault(
        "unshifted-target",
        LOGITS,
        "shifted_right(target, config_.ids.start)",
        "target",
        "The training loss falls to nearly 0 within a few steps, yet translations are nonsense.",
    ),
    Fault(
        "first-row-predicts",
        LAST_ROWS,
        "sentence.first + sentence.count - 1",
        "sentence.first",
        "A well-trained model writes the right first word, and then repeats it.",
    ),
    Fault(
        "no-target-positions",
        DECODE,
        "positions(target_embedding(input.ids()), input.positions())",
        "target_embedding(input.ids())",
        "A model that learns to copy loses count when a symbol comes several times in a row.",
    ),
]


def model_parameters(dice: Dice) -> Question:
    d = dice.among([8, 12, 16, 20], range(8, 100, 2))
    d_ff = dice.among([24, 32, 40, 48], range(24, 400))
    vocabulary = dice.among(range(50, 201, 10), range(50, 5000))
    layers = dice.randint(2, 4)
    attention, network, norm = 4 * (d + 1) * d, 2 * d * d_ff + d + d_ff, 2 * d
    return Question(
        f"A post-norm model has {layers} encoder layers and {layers} decoder layers, with"
        f" $d_\\text{{model}} = {d}$, 2 heads and $d_\\text{{ff}} = {d_ff}$. One table of"
        f" {vocabulary} tokens serves both inputs and the generator, and every projection within a"
        " layer has a bias. How many numbers does it learn?",
        f"An attention has {attention}, a feed-forward network {network} and a norm {norm}. An"
        f" encoder and a decoder layer have 3, 2 and 5 of them. The table has {vocabulary * d}.",
        [layers * (3 * attention + 2 * network + 5 * norm) + vocabulary * d],
        f"""const LayerShape shape{{.d_model = {d}, .heads = 2, .d_ff = {d_ff}}};
            const Transformer model({{{vocabulary}, {layers}, {layers}, shape}});
            return whole_numbers({{model.parameters().count()}});""",
    )


def visible_weights(dice: Dice) -> Question:
    source, target = dice.sample(range(4, 200 if dice.marked else 12), 2)
    heads, layers = (dice.randint(2, 8), dice.randint(2, 6)) if dice.marked else (1, 1)
    where = (
        f"all {heads} heads of {layers} layers a side" if dice.marked else "one head of one layer"
    )
    each = f", each times {heads * layers}" if dice.marked else ""
    counts = [source**2, target * (target + 1) // 2, target * source]
    return Question(
        f"A source has {source} tokens and its target {target}, end tokens included. In {where},"
        " how many attention weights are not hidden in the encoder's self-attention, in"
        " the decoder's self-attention, and in cross-attention?",
        f"They are {source}², 1 + … + {target}, and {target} × {source}{each}.",
        [heads * layers * count for count in counts],
        f"""const LayerShape shape{{.d_model = {4 * heads}, .heads = {heads}, .d_ff = 4}};
            const Transformer model({{9, {layers}, {layers}, shape}});
            const AttentionMaps maps = model.attention_maps(Ids({source}, 4), Ids({target}, 5));
            const auto seen = [](const AttentionLog& log) {{
                const Matrix& last = log.back().back();
                const auto count = std::ranges::count_if(last, [](Real w) {{ return w > 0; }});
                return 1.0 * count * log.size() * log.back().size();
            }};
            return numbers({{seen(maps.encoder), seen(maps.decoder), seen(maps.cross)}});""",
    )


def greedy_probability(dice: Dice) -> Question:
    best = dice.numbers(2, 2, 5)
    steps = [[dice.number(-1, 1), top, dice.number(-1, 1)] for top in best]
    steps[1].insert(0, steps[1].pop(1))
    chances = [math.exp(max(row)) / sum(map(math.exp, row)) for row in steps]
    return Question(
        "A model can write only the end token, *yes* and *no*. In that order, its logits are"
        f" {show(*steps[0])} at the first step, and {show(*steps[1])} at the second. What"
        " probability does it give to the whole output of greedy decoding?",
        f"It writes *yes* and then ends, with the probabilities {show(*chances)}. Multiply them.",
        [math.prod(chances)],
        f"""const Matrix p = softmax_rows({matrix(*steps)});
            return numbers({{row_max(row(p, 0)) * row_max(row(p, 1))}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    letters, place = "".join(dice.choices("abcdefg", k=10)), dice.randint(3, 8)
    return {
        "letters": letters,
        "row": place,
        "prefix": letters[:place],
        "next": letters[place],
        "seed": dice.randint(1000, 999_999),
    }


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="The encoder-decoder, and decoding",
    chapters=[9, 10, 14],
    hours="8 to 10",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="10-decoder/README.md#the-whole-model",
    bug_uses=["encoder-layer", "scopes", "decoder-layer", "shift"],
    questions=[model_parameters, visible_weights, greedy_probability],
)
