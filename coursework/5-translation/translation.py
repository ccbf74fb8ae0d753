"""Assignment 5: BPE, BLEU, beam search and a translation run."""

import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

from arithmetic import Dice, show
from material import Assignment, Exercise, Fault, Function, Question

MERGE = Function(
    "text/bpe.cpp",
    "merge_pair",
    "Change `tokens` itself. A token can be part of only one merge, and the list may be empty.",
)
ENCODE = Function(
    "text/bpe.cpp",
    "Bpe::encode_chunk",
    """Begin with byte_tokens, and merge for as long as earliest_merge below finds something.
    bpe.hpp says which entry of merges_ makes which token.""",
)
EARLIEST = Function(
    "text/bpe.cpp",
    "Bpe::earliest_merge",
    "merged_ids_ maps each pair that has a merge to the token that it becomes.",
)
COUNT = Function(
    "text/bleu.cpp",
    "count_ngrams",
    """Return how often each run of n neighbouring words occurs. Words is a vector of strings, and
    there may be fewer than n.""",
)
MATCH = Function(
    "text/bleu.cpp",
    "match_ngrams",
    """The tally runs over the whole corpus. Add the hypothesis's number of n-grams to its `total`,
    and the number of them that earn credit to its `matched`.""",
)
SCORE = Function(
    "decode/beam.cpp",
    "Hypothesis::score",
    "beam.hpp has the formula, in which `length_penalty` is α and the length counts all `tokens`.",
)
CANDIDATES = Function(
    "decode/beam.cpp",
    "best_candidates",
    """The next token's log-probabilities for beam.growing[h] are in row beam.first_row + h of
    log_p. A Candidate holds h, the token, and the log-probability of the whole longer hypothesis.
    Leave out those of −∞, so that there may be fewer than `count`, or none. Sorting them all is
    fast enough.""",
)
ADVANCE = Function(
    "decode/beam.cpp",
    "advance",
    """Finished hypotheses keep their places in the beam's width, and the best candidates take the
    rest. One that ends in `end`, or has `limit` tokens, joins beam.finished. Each of the others
    joins the new beam.growing, and adds an Extension to `next`, whose parent is a row of log_p.
    `next` is shared by all sentences, and its order is that of the next log_p: set
    beam.first_row.""",
)

BREVITY = Function("text/bleu.cpp", "brevity_penalty")
BLEU = Function("text/bleu.cpp", "corpus_bleu")
BATCHES = Function("text/batches.cpp", "make_batches")

STUBS = [
    Exercise("merge", 5, "15-subwords/README.md#the-idea", [MERGE]),
    Exercise("encode", 10, "15-subwords/README.md#by-hand", [ENCODE, EARLIEST], uses=["merge"]),
    Exercise(
        "ngrams",
        10,
        "16-multi30k/README.md#count-the-pieces-that-match",
        [COUNT, MATCH],
        mistakes=[
            Fault(
                "unclipped",
                MATCH,
                "min(count, available",
                "min(count, 9 * available",
                "only as often",
            )
        ],
    ),
    Exercise("length-penalty", 5, "17-beam-search/README.md#the-equation", [SCORE]),
    Exercise(
        "beam", 20, "17-beam-search/README.md#by-hand", [CANDIDATES, ADVANCE], ["length-penalty"]
    ),
]

BUGS = [
    Fault(
        "batches-by-source",
        BATCHES,
        "examples[index].target.size()",
        "examples[index].source.size()",
        "When sources are much longer than targets, an epoch takes more steps than it should.",
    ),
    Fault(
        "brevity-rewarded",
        BREVITY,
        "static_cast<double>(r) / static_cast<double>(c)",
        "static_cast<double>(c) / static_cast<double>(r)",
        "Some translations score over 100.",
    ),
    Fault(
        "last-reference-length",
        BLEU,
        "bleu.reference_length += reference.size()",
        "bleu.reference_length = reference.size()",
        "BLEU is right for one sentence, but can be too high for a corpus.",
    ),
]


def first_merge(dice: Dice) -> Question:
    ranked: list[tuple[tuple[str, str], int]] = []
    while not ranked or ranked[0][1] == ranked[1][1]:
        words = dice.sample(["ring", "sing", "sting", "rise", "tin", "nest", "rest", "stir"], 4)
        counts = dict(zip(words, dice.sample(range(2, 40 if dice.marked else 10), 4), strict=True))
        text = "".join(f" {word}" * count for word, count in counts.items())
        pairs = Counter(pair for word in text.split() for pair in pairwise(f"▁{word}"))
        ranked = pairs.most_common(2)
    (pair, count), listed = ranked[0], ", ".join(f"*{w}* {n} times" for w, n in counts.items())
    return Question(
        f"A corpus has {listed}. Each word begins with the mark ▁, which is one token. Which pair"
        " does BPE merge first? Say how often it occurs, and how many tokens the corpus has after"
        " that merge.",
        f"The pair is {pair[0]} {pair[1]}. Of {len(text)} tokens, each merge saves one.",
        [count, len(text) - count],
        f"""const Bpe bpe = Bpe::learn({{"{text}"}}, first_merge_id + 1);
            return whole_numbers({{bpe.merges()[0].count, bpe.encode("{text}").size()}});""",
    )


def sentence_bleu(dice: Dice) -> Question:
    if dice.marked:
        reference = [f"w{number}" for number in range(1, dice.randint(40, 99) + 1)]
        length = len(reference) - dice.randint(1, 12)
        wrong = sorted(dice.sample(range(length), 3))
    else:
        reference = [
            "a",
            "small",
            "brown",
            "dog",
            "runs",
            "over",
            "the",
            "wet",
            "grass",
            "at",
            "dawn",
        ]
        length = dice.randint(8, 10)
        wrong = [dice.choice([at for at in range(length) if at >= 4 or length - at > 4])]
    output = ["big" if at in wrong else word for at, word in enumerate(reference[:length])]
    task = f'Find the BLEU, out of 100, of "{" ".join(output)}" against "{" ".join(reference)}".'
    if dice.marked:
        task = (
            f"A reference has {len(reference)} words, all different. A translation is its first"
            f" {length} words, but for the places {show(*(at + 1 for at in wrong))}, counted from"
            " 1, which hold a word that the reference lacks. Find its BLEU, out of 100."
        )
    # The right words form runs, and a run of r words holds r − n + 1 of the n-grams.
    runs = [after - before - 1 for before, after in pairwise([-1, *wrong, length])]
    matched = [sum(max(r - n + 1, 0) for r in runs) for n in range(1, 5)]
    fractions = ", ".join(f"{m}/{length - n}" for n, m in enumerate(matched))
    brevity = math.exp(1 - len(reference) / length)
    return Question(
        task,
        f"The precisions are {fractions}, and the brevity penalty is {show(brevity)}.",
        [100 * brevity * math.prod(m / (length - n) for n, m in enumerate(matched)) ** 0.25],
        f"""return numbers(
                {{corpus_bleu({{"{" ".join(output)}"}}, {{"{" ".join(reference)}"}}).score}});""",
    )


def two_hypotheses(dice: Dice) -> Question:
    short = [round(tenths / 10, 2) for tenths in dice.numbers(2, 4, 6)]
    long = [round(tenths / 10, 2) for tenths in dice.numbers(4, 6, 7)]
    sums = [sum(map(math.log, chances)) for chances in (short, long)]
    return Question(
        f"The tokens of one finished hypothesis have the probabilities {show(*short)}, and those of"
        f" another {show(*long)}. Find both scores with α = 0, and then both with α = 1.",
        "With α = 0 a score is the sum of the logarithms, and with α = 1 it is their mean.",
        [*sums, sums[0] / 2, sums[1] / 4],
        f"""const Hypothesis a{{Ids(2), std::log({math.prod(short)})}};
            const Hypothesis b{{Ids(4), std::log({math.prod(long)})}};
            return numbers({{a.score(0), b.score(0), a.score(1), b.score(1)}});""",
    )


def own_numbers(dice: Dice) -> dict[str, object]:
    seed = dice.randint(1000, 999_999)
    return {"seed": seed, "other_seed": seed + 1, "line": dice.randint(1, 150)}


ASSIGNMENT = Assignment(
    folder=Path(__file__).parent,
    title="BPE, BLEU, beam search and a translation run",
    chapters=[15, 16, 17],
    hours="10 to 12",
    own_numbers=own_numbers,
    stubs=STUBS,
    bugs=BUGS,
    bug_page="16-multi30k/README.md#the-equation",
    bug_uses=["ngrams"],
    questions=[first_merge, sentence_bleu, two_hypotheses],
)
