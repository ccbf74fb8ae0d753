"""Measures Clearhead and the PyTorch peer in turns on the same cores, and prints Markdown tables.

Run it as `./run bench`, on an idle machine, after `./run data`. docs/results.md has the results.
"""

import argparse
import csv
import gzip
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BIN = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build")) / "bin"
PEER_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "4000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}
BASE_SHAPE = ["--layers", 6, "--d-model", 512, "--heads", 8, "--d-ff", 2048]

# Chapter 26 derives this, for sentences of 14 tokens on both sides.
TINY_FLOPS_PER_TOKEN = 14.27e6


@dataclass
class Training:
    speed: float  # target tokens a second
    megabytes: float


def run(*command: object, stdin: bytes = b"", env: dict[str, str] | None = None) -> str:
    """Standard output, then standard error."""
    words = list(map(str, command))
    result = subprocess.run(words, input=stdin, capture_output=True, env=os.environ | (env or {}))
    if result.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{result.stderr.decode()}")
    return (result.stdout + result.stderr).decode()


def number(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[-1])


def train_ours(data: Path, steps: int, threads: int, *flags: object) -> Training:
    return train("--data", data, "--preset", "tiny", "--steps", steps, "--threads", threads, *flags)


def train(*flags: object, skipped_steps: int = 0) -> Training:
    with tempfile.TemporaryDirectory() as out:
        text = run(BIN / "clearhead", "train", "--out", out, *flags)
        rows = list(csv.DictReader(Path(out, "metrics.csv").read_text().splitlines()))
    rows = rows[skipped_steps:]
    tokens, seconds = (sum(float(row[column]) for row in rows) for column in ("tokens", "seconds"))
    return Training(tokens / seconds, number(r"peak memory (\d+) MB", text))


def train_peer(data: Path, steps: int, threads: int, *flags: object) -> Training:
    return run_peer("torch_baseline.py", data, "--steps", steps, "--threads", threads, *flags)


def run_peer(script: str, *flags: object) -> Training:
    text = run(sys.executable, HERE / script, *flags, env=PEER_MALLOC)
    return Training(number(r"(\d+) tokens/s", text), number(r"(\d+) MB", text))


def in_turns(rounds: int, contestants: dict[str, Callable[[], Training]]) -> list[float]:
    """Prints a table of medians, and returns the speeds."""
    results = [[measure() for measure in contestants.values()] for _ in range(rounds)]
    print(f"| Median of {rounds} | Tokens/s | Range | Peak memory |\n|---|---|---|---|")
    medians = []
    for name, runs in zip(contestants, zip(*results, strict=True), strict=True):
        speeds = [one.speed for one in runs]
        medians.append(median(speeds))
        spread = f"{min(speeds):,.0f}-{max(speeds):,.0f}"
        memory = median(one.megabytes for one in runs)
        print(f"| {name} | {medians[-1]:,.0f} | {spread} | {memory:,.0f} MB |")
    return medians


def bench_tiny(args: argparse.Namespace) -> None:
    ours, peer, alone = in_turns(
        args.rounds,
        {
            "Clearhead": lambda: train_ours(args.data, args.steps, args.threads),
            "PyTorch": lambda: train_peer(args.data, args.steps, args.threads),
            "Clearhead, one thread": lambda: train_ours(args.data, args.steps // 2, 1),
        },
    )
    peak = float(run(BIN / "gemm_peak", "--threads", args.threads))
    share = ours * TINY_FLOPS_PER_TOKEN / 1e9 / peak
    print(f"\n{ours / peer:.2f}× PyTorch; {args.threads} threads give {ours / alone:.2f}× one;")
    print(f"{share:.0%} of the GEMM peak of {peak:.0f} GFLOP/s")


def bench_base(args: argparse.Namespace) -> None:
    flags = [*BASE_SHAPE, "--micro-batch-tokens", 1024]  # as in the `base` preset
    ours, peer = in_turns(
        args.rounds,
        {
            "Clearhead": lambda: train_ours(args.data, 3, args.threads, *flags),
            "PyTorch": lambda: train_peer(args.data, 3, args.threads, *BASE_SHAPE),
        },
    )
    print(f"\n{ours / peer:.2f}× PyTorch")


def bench_corpus(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for split, copies in (("train", 10), ("val", 1)):
            for name in (f"{split}.de", f"{split}.en"):
                text = gzip.decompress((args.data / f"{name}.gz").read_bytes())
                Path(folder, name).write_bytes(text * copies)
        once, tenfold = in_turns(
            args.rounds,
            {
                "Multi30k": lambda: train_ours(args.data, args.steps, args.threads),
                "Ten copies of it": lambda: train_ours(Path(folder), args.steps, args.threads),
            },
        )
    print(f"\nA token takes {once / tenfold:.2f}× as long")


def bench_decoding(args: argparse.Namespace) -> None:
    test_set = (args.data / "test_2016_flickr.de.gz").read_bytes()
    common = ["--model", args.model, "--threads", args.threads]
    ids = run(BIN / "clearhead", "tokenize", "--model", args.model, "--ids", stdin=test_set)

    def ours(beam: int) -> str:
        return run(
            BIN / "clearhead", "translate", *common, "--time", "--beam", beam, stdin=test_set
        )

    def peer() -> str:
        script = HERE / "torch_decoding.py"
        return run(sys.executable, script, *common, stdin=ids.encode(), env=PEER_MALLOC)

    rounds = [(peer(), ours(1), ours(5)) for _ in range(args.rounds)]
    seconds = [
        median(number(r"lines in ([\d.]+) s", text) for text in texts)
        for texts in zip(*rounds, strict=True)
    ]
    print(f"| Median of {args.rounds} | Seconds | Against PyTorch |\n|---|---|---|")
    names = ("PyTorch, greedy", "Clearhead, greedy", "Clearhead, beam 5")
    for name, taken in zip(names, seconds, strict=True):
        print(f"| {name} | {taken:.2f} | {seconds[0] / taken:.1f}× |")


def bench_lora(args: argparse.Namespace) -> None:
    gpt2 = run(ROOT / "run", "model", "gpt2").splitlines()[0]
    text = ROOT / "chapters/12-backpropagation/README.md"
    common = ["--steps", 8, "--threads", args.threads]
    ours, theirs = in_turns(
        args.rounds,
        {
            "Clearhead": lambda: train(
                "--init", gpt2, "--lora", 8, "--text", text, *common, skipped_steps=1
            ),
            "PEFT": lambda: run_peer("peft_baseline.py", gpt2, text, *common),
        },
    )
    print(f"\n{ours / theirs:.2f}× PEFT")


def main() -> None:
    benches = {
        "tiny": bench_tiny,
        "base": bench_base,
        "corpus": bench_corpus,
        "decoding": bench_decoding,
        "lora": bench_lora,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCH", help=f"of {', '.join(benches)}")
    parser.add_argument("--data", type=Path, default=ROOT / "data/multi30k/raw")
    parser.add_argument("--model", type=Path, default=ROOT / "data/models/de-en")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    if unknown := set(args.names) - set(benches):
        parser.error(f"there is no bench called {unknown.pop()}")
    if args.names != ["lora"] and not (args.data / "train.de.gz").exists():
        parser.error(f"Multi30k is not in {args.data}; ./run data fetches it")
    if hasattr(os, "sched_setaffinity"):  # both programs inherit the same cores
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    for name in args.names or benches:
        print(f"\n### {name}\n", flush=True)
        benches[name](args)


if __name__ == "__main__":
    main()
