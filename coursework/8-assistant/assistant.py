"""Assignment 8: the masked loss, DPO's loss and the advantage."""

import math
from pathlib import Path

from arithmetic import Dice, braced, matrix, show
from material import Assignment, Exercise, Fault, Function, Question

PLACES = Function(
    "train/answers.cpp",
    "answer_places",
    """Fill in an AnswerPlaces, which answers.hpp describes. Its `rows` count through all the inputs
    together, and each is a Range of one row. Sentences::add appends one transcript's tokens. Refuse
    a transcript with nothing to learn, with require(condition, "message").""",
)
LOGITS = Function(
    "train/answers.cpp",
    "answer_logits",
    """Run the states of model.stack on the inputs, under the causal mask. Pick the rows with
    mean_rows, and give only those to the stack's outputs.""",
)
MASKED = Function(
    "train/answers.cpp",
    "masked_loss",
    """Take the share's transcripts with items_at. The share also has the noise, the smoothing, the
    divisor, and in `loss` a function that is called as cross_entropy is.""",
)
MARGINS = Function(
    "ops/preference_loss.cpp",
    "preference_margins",
    "Row 2i of each matrix is pair i's chosen answer, and row 2i + 1 its rejected one.",
)
PREFERENCE = Function(
    "ops/preference_loss.cpp",
    "preference_loss",
    """The result is 1x1, and must be finite even for a margin of -200. Hand it to taped, with the
    rule below and what that rule needs.""",
)
PREFERENCE_BACKWARD = Function(
    "ops/preference_loss.cpp",
    "preference_loss_backward",
    "Add to tape.gradient(log_p), which may hold something already. dy is 1x1.",
)
ADVANTAGES = Function(
    "ops/reward_loss.cpp",
    "group_advantages",
    """The standard deviation divides by the number of rewards, and not by one fewer. Work in
    double, so that equal rewards have exactly their own mean.""",
)

LAY_OUT = Function("text/conversation.cpp", "lay_out")
LOG_PROBABILITIES = Function("ops/log_probability.cpp", "log_probabilities")
REWARD = Function("ops/reward_loss.cpp", "reward_loss")

CHAT = "36-chat/README.md#the-equation"
DPO = "37-preferences/README.md#the-equation"
STUBS = [
    Exercise(
        "answer-places",
        10,
        CHAT,
        [PLACES],
        mistakes=[Fault("own-row", PLACES, "first_row + i - 1", "first_row + i", "before")],
    ),
    Exercise(
        "masked-loss",
        10,
        CHAT,
        [LOGITS, MASKED],
        uses=["answer-places"],
        mistakes=[Fault("sees-ahead", LOGITS, "Mask::causal()", "Mask::none()", "causal")],
    ),
    Exercise(
        "preference-loss",
        10,
        DPO,
        [MARGINS, PREFERENCE],
        mistakes=[Fault("no-reference", MARGINS, "(log_p - reference)", "log_p", "reference")],
    ),
    Exercise(
        "preference-gradient",
        10,
        DPO,
        [PREFERENCE_BACKWARD],
        mistakes=[
            Fault("easy-pairs", PREFERENCE_BACKWARD, "exp(margins", "exp(-margins", "push less")
        ],
    ),
    Exercise(
        "advantages",
        10,
        "38-rewards/README.md#the-equation",
        [ADVANTAGES],
        mistakes=[Fault("one-fewer", ADVANTAGES, "squares / n", "squares / (n - 1)", "one fewer")],
    ),
]

BUGS = [
    Fault(
        "never-stops",
        LAY_OUT,
        "{layout.close}, is_answer",
        "{layout.close}, false",
        "A model learns to give good answers, and then goes on talking.",
    ),
    Fault(
        "last-token-only",
        LOG_PROBABILITIES,
        "log_p(a, 0) += logits",
        "log_p(a, 0) = logits",
        "A long answer is reported to be about as likely as a short one.",
    ),
    Fault(
        "rewards-punish",
        REWARD,
        "= -advantages[i]",
        "= advantages[i]",
        "The longer a model learns from a checker, the fewer of its results are right.",
    ),
]


def answer_loss(dice: Dice) -> Question:
    p = [dice.among(range(10, 91, 10), range(5, 96)) / 100 for _ in range(5)]
    costs = [-math.log(each) for each in p[2:]]
    return Question(
        "A transcript has three tokens of prompt and then three of answer. The model gives its"
        f" second to sixth tokens the probabilities {show(*p)}. What is the masked loss per token?",
        f"Only the last three count. They cost {show(*costs)}, and the loss is their mean.",
        [sum(costs) / 3],
        f"""const Tensor logits(xt::log({matrix(*([each, 1 - each] for each in p))}));
            const AnswerPlaces places = answer_places(
                {{{{Ids(6), {{false, false, false, true, true, true}}}}}});
            return cross_entropy(mean_rows(logits, places.rows), Ids(3), {{}}, 3).value();""",
    )


def pair_loss(dice: Dice) -> Question:
    now, before = dice.different(2, -9, -1), dice.different(2, -9, -1)
    margin = 0.5 * ((now[0] - before[0]) - (now[1] - before[1]))
    return Question(
        f"A chosen and a rejected answer have the log-probabilities {show(*now)}. The reference"
        f" gives them {show(*before)}. With $\\beta = 0.5$, find DPO's margin and its loss.",
        f"The answers have gained {show(now[0] - before[0], now[1] - before[1])}. The margin is"
        " half of the difference.",
        [margin, math.log1p(math.exp(-margin))],
        f"""const Matrix now = transposed({matrix(now)}).copy();
            const Matrix before = transposed({matrix(before)}).copy();
            return numbers({{preference_margins(now, before, 0.5)(0, 0),
                             preference_loss(Tensor(now), before, 0.5, 1).value()(0, 0)}});""",
    )


def advantages(dice: Dice) -> Question:
    rewards = dice.different(4, 0, 9)
    mean = sum(rewards) / 4
    deviation = math.sqrt(sum((reward - mean) ** 2 for reward in rewards) / 4)
    return Question(
        f"Four answers to one problem get the rewards {show(*rewards)}. Find their advantages.",
        f"The mean is {show(mean)}, and the standard deviation {show(deviation)}.",
        [(reward - mean) / deviation for reward in rewards],
        f"""const std::vector<Real> all = group_advantages({braced(rewards)});
            return numbers({{all.begin(), all.end()}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    return {
        "seed": dice.randint(1000, 999_999),
        "rate": dice.choice(["0.01", "0.02", "0.03"]),
        "working": dice.choice(["0.1", "0.15", "0.25", "0.3"]),
    }


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="From a model to an assistant",
    chapters=[36, 37, 38],
    hours="8 to 10",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="36-chat/README.md#the-idea",
    questions=[answer_loss, pair_loss, advantages],
)
