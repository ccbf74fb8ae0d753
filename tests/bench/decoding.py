"""The benches that write text. Each also checks that the peers write what we do."""

import json
import tempfile
from argparse import Namespace
from functools import partial
from os.path import commonprefix
from pathlib import Path

from measuring import BIN, Result, in_turns, model_folder, number, run, run_apart, run_peer

PROMPT = "The capital of France is"
NEW_TOKENS = 128


def spelled(ids: str, model: Path) -> str:
    """The text of lines of ids, by the merges of the model's tokeniser."""
    pieces = [b""] * 4 + [bytes([byte]) for byte in range(256)]
    for left, right, _ in json.loads((model / "tokenizer.json").read_text())["merges"]:
        pieces.append(pieces[left] + pieces[right])
    lines = (b"".join(pieces[int(token)] for token in line.split()) for line in ids.splitlines())
    return "\n".join(" ".join(line.decode(errors="replace").split()) for line in lines)


def race_translators(args: Namespace, converted: Path, beam: int) -> None:
    source = (args.data / "test_2016_flickr.de.gz").read_bytes()
    ids = run(BIN / "clearhead", "tokenize", "--model", args.model, "--ids", stdin=source)
    flags = ["--beam", beam, "--threads", args.threads]
    translate = [BIN / "clearhead", "translate", "--model", args.model, "--time", *flags]
    expected = run_apart(*translate, stdin=source)[0].splitlines()

    def result(text: str, report: str) -> Result:
        same = sum(a == b for a, b in zip(text.splitlines(), expected, strict=True))
        return Result(number(r"lines in ([\d.]+) s", report), f"{same:,} of {len(expected):,}")

    def peer(_: int) -> Result:
        output, report = run_peer("ct2_translation.py", converted, *flags, stdin=ids.encode())
        return result(spelled(output, args.model), report)

    ours, theirs = in_turns(
        args.rounds,
        ("Seconds", "Lines the same as ours"),
        {
            f"Clearhead, beam {beam}": lambda _: result(*run_apart(*translate, stdin=source)),
            f"CTranslate2, beam {beam}": peer,
        },
    )
    print(f"\n{theirs / ours:.2f}× CTranslate2\n")


def bench_decoding(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run_peer("ct2_conversion.py", args.model, folder)
        for beam in (1, 5):
            race_translators(args, Path(folder), beam)


def bench_generation(args: Namespace) -> None:
    gpt2 = model_folder("gpt2")
    flags = ["--tokens", NEW_TOKENS, "--threads", args.threads, PROMPT]
    generate = [BIN / "clearhead", "generate", "--model", gpt2, "--temperature", 0, "--time"]
    expected = run_apart(*generate, *flags)[0].strip()

    def result(text: str, report: str) -> Result:
        speed = number(r"wrote (\d+) tokens", report) / number(r"tokens in ([\d.]+) s", report)
        return Result(speed, f"{len(commonprefix([text.strip(), expected])) / len(expected):.0%}")

    with tempfile.TemporaryDirectory() as folder:

        def peer(name: str, _: int) -> Result:
            return result(*run_peer("gpt2_peers.py", name, gpt2, folder, *flags))

        peers = ("transformers", "CTranslate2", "llama.cpp")
        ours, *theirs = in_turns(
            args.rounds,
            ("Tokens/s", "Text the same as ours"),
            {"Clearhead": lambda _: result(*run_apart(*generate, *flags))}
            | {name: partial(peer, name) for name in peers},
        )
    print()
    for name, speed in zip(peers, theirs, strict=True):
        print(f"{ours / speed:.2f}× {name}")
