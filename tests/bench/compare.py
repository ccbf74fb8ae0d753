"""Measures Clearhead and its peers in turns on the same cores, and prints Markdown tables.

Run it as `./run bench`, on an idle machine, after `./run data`. docs/results.md has the results.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import bits
import decoding
import native_llama
import training
from measuring import BIN, ROOT, run


def print_instructions() -> None:
    """A peer that is built for an older processor would make any race look good."""
    torch = "import torch; print(torch.backends.cpu.get_cpu_capability())"
    ct2 = (
        "import logging, ctranslate2, tempfile, sys; ctranslate2.set_log_level(logging.INFO);"
        "ctranslate2.get_supported_compute_types('cpu'); ctranslate2.Translator(tempfile.mkdtemp())"
    )
    log = subprocess.run([sys.executable, "-c", ct2], capture_output=True, text=True).stderr
    found = {
        "Clearhead": re.findall(r"kernels use (.*)\.", run(BIN / "ch39", "--by-hand"))[0],
        "PyTorch": run(sys.executable, "-c", torch).strip(),
        "CTranslate2": " ".join(re.findall(r"Selected ISA: (\w+)", log)),
        "llama.cpp": native_llama.instructions(),
    }
    print("; ".join(f"{name}: {instructions}" for name, instructions in found.items()))


def main() -> None:
    benches = {
        "tiny": training.bench_tiny,
        "base": training.bench_base,
        "corpus": training.bench_corpus,
        "decoding": decoding.bench_decoding,
        "generation": decoding.bench_generation,
        "lora": training.bench_lora,
        "chat": training.bench_chat,
        "bits": bits.bench_bits,
        "divergence": bits.bench_divergence,
        "experts": bits.bench_experts,
        "presets": training.bench_presets,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCH", help=f"of {', '.join(benches)}")
    parser.add_argument("--data", type=Path, default=ROOT / "data/multi30k/raw")
    parser.add_argument("--model", type=Path, default=ROOT / "data/models/de-en")
    parser.add_argument("--text", type=Path, default=ROOT / "chapters/16-multi30k/README.md")
    parser.add_argument("--chat", type=Path, help="a JSON list of instructions, for that bench")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    if unknown := set(args.names) - set(benches):
        parser.error(f"there is no bench called {unknown.pop()}")
    if (
        set(args.names or benches) & {"tiny", "base", "corpus", "decoding", "presets"}
        and not (args.data / "train.de.gz").exists()
    ):
        parser.error(f"Multi30k is not in {args.data}; ./run data fetches it")
    if hasattr(os, "sched_setaffinity"):  # all programs inherit the same cores
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    print_instructions()
    for name in args.names or benches:
        print(f"\n### {name}\n", flush=True)
        benches[name](args)


if __name__ == "__main__":
    main()
