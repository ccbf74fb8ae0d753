"""Draws the whole model as two rows of boxes, with one chapter's pieces highlighted."""

from dataclasses import dataclass, replace
from html import escape

from project import BookError

PAPER, INK, MUTED, QUIET, FRAME = "#fbfaf7", "#22272e", "#667080", "#efede7", "#c9c6bd"
BLUE, ORANGE, GREEN, PURPLE = "#2563b0", "#d1600f", "#1f8a63", "#8250b8"
WIDTH, HEIGHT, BOX_HEIGHT, TOP, BOTTOM = 720, 232, 44, 62, 170


@dataclass(frozen=True)
class Box:
    kind: str
    label: str  # lines are separated by |
    left: int
    width: int
    middle: int
    colour: str


def stack_input(text: str, y: int) -> list[Box]:
    return [
        Box("text", text, 10, 58, y, MUTED),
        Box("embedding", "Embed", 80, 54, y, GREEN),
        Box("positions", "Add|position", 146, 60, y, GREEN),
    ]


def sublayer(kind: str, label: str, left: int, y: int) -> list[Box]:
    colour = PURPLE if kind == "feed-forward" else BLUE
    return [
        Box(kind, label, left, 66, y, colour),
        Box("norm", "Add,|norm", left + 68, 40, y, MUTED),
    ]


ENCODER = [
    *stack_input("Source|tokens", TOP),
    *sublayer("self", "Self-|attention", 224, TOP),
    *sublayer("feed-forward", "Feed-|forward", 344, TOP),
]
DECODER = [
    *stack_input("Output|so far", BOTTOM),
    *sublayer("masked", "Masked|attention", 224, BOTTOM),
    *sublayer("cross", "Cross-|attention", 344, BOTTOM),
    *sublayer("feed-forward", "Feed-|forward", 464, BOTTOM),
    Box("generator", "Linear,|softmax", 590, 60, BOTTOM, GREEN),
    Box("next", "Next|token", 662, 48, BOTTOM, MUTED),
]
LOSS = Box("loss", "Loss", 590, 60, TOP + 32, MUTED)

ATTENTION = {"self", "masked", "cross"}
LEARNED = ATTENTION | {"embedding", "feed-forward", "norm", "generator"}
EVERYTHING = LEARNED | {"text", "positions", "next", "loss"}

# For each chapter, the kinds of box to highlight and a caption. A row's name stands for its layers.
HIGHLIGHTS = {
    1: ({"embedding"}, "words become vectors"),
    2: (ATTENTION, "queries, keys and values"),
    3: (ATTENTION, "scores, weights and sums"),
    4: ({"masked"}, "hiding the future, and padding"),
    5: (ATTENTION, "many heads, joined"),
    6: ({"feed-forward"}, "working on each token"),
    7: ({"norm"}, "around every sub-layer"),
    8: ({"positions"}, "where each token stands"),
    9: ({"encoder"}, "the encoder stack"),
    10: ({"decoder", "generator"}, "the decoder and the output"),
    11: ({"loss"}, "how wrong a prediction is"),
    12: (LEARNED | {"loss"}, "a gradient for every weight"),
    13: (LEARNED, "starting and moving the weights"),
    14: ({"loss", "next"}, "training, then generating"),
    15: ({"text"}, "text becomes tokens"),
    16: (EVERYTHING, "all of it, on real text"),
    17: ({"masked", "next"}, "searching, with a cache"),
    18: (ATTENTION, "what the heads look at"),
    19: ({"encoder"}, "an encoder alone"),
    20: ({"self"}, "counting by attention"),
    21: ({"positions", "self", "masked"}, "other ways to place tokens"),
    22: ({"self", "masked"}, "attention in linear time"),
    23: ({"encoder", "decoder"}, "how deep and how wide"),
    24: ({"self", "masked"}, "either half, by itself"),
    25: (LEARNED, "starting from trained weights"),
    26: (LEARNED | {"loss"}, "where the time goes"),
    27: (EVERYTHING, "a copy in every process"),
    28: ({"positions", "masked", "feed-forward", "norm"}, "the layer, brought up to date"),
    29: ({"text", "masked", "next"}, "any text in, new text out"),
    30: (LEARNED | {"text"}, "other people's weights"),
    31: (ATTENTION | {"embedding", "generator"}, "read, and tampered with"),
    32: (ATTENTION | {"feed-forward"}, "frozen, and corrected"),
    33: (ATTENTION, "a tile at a time"),
    34: (LEARNED | {"loss"}, "more from each token"),
    35: ({"encoder", "generator"}, "one vector for a whole text"),
    36: ({"text", "loss"}, "turns, of which some are learned"),
    37: ({"loss"}, "the better of two answers"),
    38: ({"loss", "next"}, "its own answers, marked"),
    39: (ATTENTION | {"embedding", "feed-forward", "generator"}, "the same weights, rounded"),
    40: ({"feed-forward"}, "many networks, of which few run"),
}


def text(x: float, y: float, words: str, colour: str, extra: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}" {extra}>{escape(words)}</text>'


def arrow(path: str) -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{MUTED}" stroke-width="1.3" marker-end="url(#tip)"/>'
    )


def draw_box(box: Box, fill: str | None) -> list[str]:
    lines = box.label.split("|")
    first_baseline = box.middle + 4.5 - 7.5 * (len(lines) - 1)
    return [
        f'<rect x="{box.left}" y="{box.middle - BOX_HEIGHT // 2}" width="{box.width}" '
        f'height="{BOX_HEIGHT}" rx="6" fill="{fill or QUIET}" stroke="{fill or FRAME}"/>',
        *(
            text(box.left + box.width / 2, first_baseline + 15 * i, line, "#fff" if fill else INK)
            for i, line in enumerate(lines)
        ),
    ]


def draw_row(name: str, boxes: list[Box], lit: set[str], colour: str | None) -> list[str]:
    layers = [box for box in boxes if box.kind in ATTENTION | {"feed-forward", "norm"}]
    left, right, y = layers[0].left - 7, layers[-1].left + layers[-1].width + 7, boxes[0].middle
    parts = [
        f'<rect x="{left}" y="{y - 30}" width="{right - left}" height="60" rx="9" fill="none" '
        f'stroke="{MUTED}" stroke-dasharray="4 3"/>',
        text(left + 2, y - 37 if y == TOP else y + 47, f"{name.title()} layer × N", MUTED, ""),
    ]
    for box, following in zip(boxes, boxes[1:], strict=False):
        if following.kind != "norm":
            parts.append(arrow(f"M{box.left + box.width} {y}H{following.left}"))
    for box in boxes:
        is_lit = box.kind in lit or (name in lit and box in layers)
        parts += draw_box(box, (colour or box.colour) if is_lit else None)
    return parts


def picture(title: str, height: int, contents: list[str]) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        '<marker id="tip" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" '
        f'orient="auto"><path d="M0 0L6 3L0 6z" fill="{MUTED}"/></marker>',
        f'<rect width="{WIDTH}" height="{height}" rx="10" fill="{PAPER}"/>',
        *contents,
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


MEMORY = [arrow(f"M452 {TOP}H474V116H377V{BOTTOM - 22}"), text(426, 111, "memory", MUTED)]


def draw(title: str, lit: set[str], colour: str | None, caption: list[str]) -> str:
    parts = [
        *draw_row("encoder", ENCODER, lit, colour),
        *draw_row("decoder", DECODER, lit, colour),
        *MEMORY,
        arrow(f"M620 {BOTTOM - 22}V{LOSS.middle + 22}"),
        *draw_box(LOSS, (colour or LOSS.colour) if "loss" in lit else None),
        *caption,
    ]
    return picture(title, HEIGHT, parts)


def chapter_map(number: int) -> str:
    if number not in HIGHLIGHTS:
        raise BookError(f"model_map.py does not say what chapter {number} highlights")
    lit, words = HIGHLIGHTS[number]
    caption = [
        text(WIDTH - 14, 26, f"Chapter {number}", ORANGE, 'text-anchor="end" font-weight="bold"'),
        text(WIDTH - 14, 44, words, INK, 'text-anchor="end"'),
    ]
    return draw(f"The whole model. Chapter {number}: {words}", lit, ORANGE, caption)


def model_figure() -> str:
    return draw("The Transformer: an encoder and a decoder", EVERYTHING, None, [])


def without(kind: str, boxes: list[Box]) -> list[Box]:
    """The row less one box, and less the norm that belongs to it."""
    place = [box.kind for box in boxes].index(kind)
    return boxes[:place] + boxes[place + (2 if kind in ATTENTION else 1) :]


def panel(name: str, words: str, top: int, shift: int, parts: list[str]) -> list[str]:
    """One panel of the family's figure: a heading at `top`, and parts of the map moved down."""
    return [
        text(12, top + 24, name, ORANGE, 'font-weight="bold" font-size="17"'),
        text(74, top + 24, words, INK, ""),
        f'<g transform="translate(0 {shift})">',
        *parts,
        "</g>",
    ]


def family_figure() -> str:
    generator, output = (replace(box, middle=TOP) for box in DECODER[-2:])
    masked_text = replace(ENCODER[0], label="Masked|text")
    reader = [masked_text, *ENCODER[1:], generator, replace(output, label="True|token")]
    bert = draw_row("encoder", reader, EVERYTHING, None)
    gpt = draw_row("decoder", without("cross", DECODER), EVERYTHING, None)
    t5 = [
        *draw_row("encoder", without("positions", ENCODER), EVERYTHING, None),
        *draw_row("decoder", without("positions", DECODER), EVERYTHING, None),
        *MEMORY,
    ]
    parts = [
        *panel("BERT", "the upper row, with an output of its own", 0, 24, bert),
        *panel("GPT", "the lower row, with no cross-attention", 132, 32, gpt),
        *panel("T5", "both rows, with positions as a bias inside self-attention", 264, 288, t5),
        *(f'<path d="M12 {y}H{WIDTH - 12}" stroke="{FRAME}"/>' for y in (132, 264)),
    ]
    return picture("BERT, GPT and T5 on the map of the Transformer", 520, parts)
