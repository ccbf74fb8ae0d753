"""Assignment 4: the loss, gradients and Adam."""

import math
from pathlib import Path

from arithmetic import Dice, dot, matrix, show, softmax
from material import Assignment, Exercise, Fault, Function, Question

SHARES = Function(
    "ops/smoothing.cpp",
    "target_shares",
    """Return the three numbers that smoothing.hpp describes, for both kinds of Spread. With
    Spread::others, class 0 gets nothing if smoothing.padding is set, and is an ordinary class if it
    is not. If ε is 0, the right class gets everything, however few classes there are.""",
)
CROSS_ENTROPY = Function(
    "ops/loss.cpp",
    "cross_entropy",
    """Find the loss, and also `slope`, its gradient with respect to the logits. A row that does not
    count adds nothing to either. Use softmax, whose returned number keeps logarithms finite, the
    helpers in smoothing.hpp and expected_score in loss.cpp. With the loss in a 1x1 Matrix called
    value, end with: return taped(value, cross_entropy_backward, logits, slope);""",
)
LINEAR = Function(
    "ops/linear.cpp",
    "linear_backward",
    """tape.gradient(t) is the Matrix in which a tensor's gradient is collected. Add to those of x,
    w and b: a tensor that is used twice has something there already. See add_product in
    block.hpp.""",
)
UNEMBED = Function(
    "ops/unembed.cpp",
    "unembed_backward",
    "The same for x and the table. There is no bias, and the table is [out, in].",
)
SOFTMAX = Function(
    "ops/softmax.cpp",
    "softmax_backward",
    "`gradient` is a view of one row. It arrives as dL/dp, and must leave as dL/ds.",
)
SCORES = Function(
    "ops/attention.cpp",
    "scores_gradient",
    """Go back through the last two steps of attend: the mixing of the values, and the softmax of
    each row. The mask needs no step, because a weight of 0 lets no gradient through.""",
)
ATTENTION = Function(
    "ops/attention.cpp",
    "attend_backward",
    "Go on from scores_gradient through the other steps of attend, and return all three gradients.",
)
NORM = Function(
    "ops/layer_norm.cpp",
    "layer_norm_backward",
    """Add to the gradients of x, the gain and the bias. standardise gives you a row's x̂ and its
    divisor again. You may overwrite dy.""",
)
ADAM = Function(
    "train/adam.cpp",
    "Adam::update",
    """Update m[index] and v[index], and then the weight. `settings` holds beta1, beta2, epsilon and
    weight_decay, and `steps` already counts this step. Copy the
    Tensor of parameters.all()[index], which shares its numbers, and change its mutable_value().
    Before the step, a weight whose role() is a matrix or a table loses the share
    rate · weight_decay of itself.""",
)

EMBED_BACKWARD = Function("ops/embed.cpp", "embed_backward")
RELU_BACKWARD = Function("ops/relu.cpp", "relu_backward")
SCHEDULE = Function("train/schedule.cpp", "Schedule::operator()")
CLIP = Function("train/clip.cpp", "clip_gradients")

GRADIENTS = "12-backpropagation/README.md"
STUBS = [
    Exercise("shares", 5, "11-loss/README.md#do-not-ask-for-certainty", [SHARES]),
    Exercise(
        "loss", 10, "11-loss/README.md#a-form-that-is-safe-to-compute", [CROSS_ENTROPY], ["shares"]
    ),
    Exercise("linear-gradient", 5, f"{GRADIENTS}#the-linear-layer", [LINEAR, UNEMBED]),
    Exercise("softmax-gradient", 5, f"{GRADIENTS}#softmax", [SOFTMAX]),
    Exercise(
        "attention-gradient",
        10,
        f"{GRADIENTS}#attention",
        [SCORES, ATTENTION],
        uses=["softmax-gradient"],
        mistakes=[Fault("no-root-back", ATTENTION, "k.columns()", "1", "division by √d_k")],
    ),
    Exercise("norm-gradient", 5, f"{GRADIENTS}#layer-norm", [NORM]),
    Exercise(
        "adam",
        10,
        "13-optimiser/README.md#adam",
        [ADAM],
        mistakes=[Fault("uncorrected", ADAM, "(steps)", "(1e9)", "neither average is corrected")],
    ),
]

BUGS = [
    Fault(
        "rate-keeps-rising",
        SCHEDULE,
        "std::sqrt(top / now)",
        "std::sqrt(now / top)",
        "Training begins well, and grows ever more erratic the longer it runs.",
    ),
    Fault(
        "repeats-overwrite",
        EMBED_BACKWARD,
        "+= scale * row(dy, i);  // a repeated token adds twice",
        "= scale * row(dy, i);",
        "The gradients of a whole model agree with finite differences on some sentences only.",
    ),
    Fault(
        "gate-by-gradient",
        RELU_BACKWARD,
        "input.flat(i) > 0",
        "dy.flat(i) > 0",
        "In every layer, some biases only ever fall.",
    ),
    Fault(
        "clipped-too-far",
        CLIP,
        "(limit / length)",
        "(limit / (length * length))",
        "The worse a batch goes, the shorter is the gradient that reaches the optimiser.",
    ),
]


def smoothed_loss(dice: Dice) -> Question:
    logits, right = dice.numbers(4, -1, 3), dice.randint(1, 3)
    epsilon = dice.choice([0.1, 0.2, 0.4])
    p = softmax(logits)
    t = [epsilon / 4 + (1 - epsilon) * (j == right) for j in range(4)]
    return Question(
        f"Four classes, numbered from 0, have the logits {show(*logits)}, and class {right} is"
        f" right. Smoothing spreads ε = {epsilon} over all four. Find the cross-entropy.",
        f"p = {show(*p)} and t = {show(*t)}. The loss is −Σ t log p.",
        [-dot(t, [math.log(share) for share in p])],
        f"return cross_entropy(Tensor({matrix(logits)}), {{{right}}}, {{{epsilon}}}).value();",
    )


def weight_gradient(dice: Dice) -> Question:
    x, dy = [dice.numbers(2, -2, 4) for _ in range(2)], [dice.numbers(2, -3, 3) for _ in range(2)]
    return Question(
        f"In $y = xW + b$, two tokens have the inputs {show(*x[0])} and {show(*x[1])}, and the"
        f" gradients $dy$ = {show(*dy[0])} and {show(*dy[1])}. Find $dW$, row by row.",
        "Entry (i, j) adds up input i times gradient j over the two tokens.",
        [x[0][i] * dy[0][j] + x[1][i] * dy[1][j] for i in range(2) for j in range(2)],
        f"""Tape tape;
            const Tensor w(zeros(2, 2));
            linear_backward(tape, {matrix(*dy)}, Tensor({matrix(*x)}), w, Tensor(zeros(1, 2)));
            const Matrix dw = tape.gradient(w);
            return numbers({{dw.begin(), dw.end()}});""",
    )


def two_adam_steps(dice: Dice) -> Question:
    first, second, start = dice.number(1, 6, 2), -dice.number(1, 6, 2), dice.number(1, 5)
    m, v = 0.09 * first + 0.1 * second, 0.0196 * first**2 + 0.02 * second**2
    return Question(
        f"A weight starts at {start}, and its first two gradients are {show(first)} and"
        f" {show(second)}. Where does Adam leave it, at a rate of 0.5, with β₁ = 0.9 and"
        " β₂ = 0.98? Ignore ε.",
        f"The first step is −0.5, whatever the gradient's size. Then m = {show(m)} and"
        f" v = {show(v)}, which are divided by 0.19 and 0.0396.",
        [start - 0.5 - 0.5 * (m / 0.19) / math.sqrt(v / 0.0396)],
        f"""const Parameters all;
            const Tensor w = all.add("w", numbers({{{start}}}));
            Adam adam(all);
            adam.step({{numbers({{{first}}})}}, 0.5);
            adam.step({{numbers({{{second}}})}}, 0.5);
            return w.value();""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    beta, x = dice.number(1, 2, 2), dice.number(-2, 2, 2)
    sigmoid = softmax([beta * x, 0])[0]
    scores, upstream = dice.different(3, 0, 2), dice.different(3, -2, 2)
    p = softmax(scores)
    return {
        "beta": show(beta),
        "x": show(x),
        "slope": show(sigmoid * (1 + beta * x * (1 - sigmoid))),
        "scores": show(*scores),
        "upstream": show(*upstream),
        "gradient": show(*(a * (u - dot(p, upstream)) for a, u in zip(p, upstream, strict=True))),
    }


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="The loss, gradients and Adam",
    chapters=[11, 12, 13],
    hours="10 to 12",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="13-optimiser/README.md#the-equation",
    questions=[smoothed_loss, weight_gradient, two_adam_steps],
)
