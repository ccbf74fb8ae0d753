"""Measures Clearhead and its peers in turns on the same cores, and prints Markdown tables.

Run it as `./run bench`, on an idle machine, after `./run data`. docs/results.md has the results.
"""

import argparse
import os
from pathlib import Path

import decoding
import training
from measuring import ROOT


def main() -> None:
    benches = {
        "tiny": training.bench_tiny,
        "base": training.bench_base,
        "corpus": training.bench_corpus,
        "decoding": decoding.bench_decoding,
        "generation": decoding.bench_generation,
        "lora": training.bench_lora,
        "presets": training.bench_presets,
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
    if (
        set(args.names or benches) - {"generation", "lora"}
        and not (args.data / "train.de.gz").exists()
    ):
        parser.error(f"Multi30k is not in {args.data}; ./run data fetches it")
    if hasattr(os, "sched_setaffinity"):  # all programs inherit the same cores
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    for name in args.names or benches:
        print(f"\n### {name}\n", flush=True)
        benches[name](args)


if __name__ == "__main__":
    main()
