"""The benches that train."""

import csv
import gzip
import json
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from measuring import BIN, ROOT, Result, in_turns, model_folder, number, run, run_apart, run_peer

BASE_SHAPE = ["--layers", 6, "--d-model", 512, "--heads", 8, "--d-ff", 2048]
SPEED = ("Tokens/s", "Peak memory")

# Chapter 26 derives this, for sentences of 14 tokens on both sides.
TINY_FLOPS_PER_TOKEN = 14.27e6


def train(*flags: object, skipped_steps: int = 0) -> Result:
    with tempfile.TemporaryDirectory() as out:
        text = run(BIN / "clearhead", "train", "--out", out, *flags)
        rows = list(csv.DictReader(Path(out, "metrics.csv").read_text().splitlines()))
    rows = rows[skipped_steps:]
    tokens, seconds = (sum(float(row[column]) for row in rows) for column in ("tokens", "seconds"))
    megabytes = number(r"peak memory (\d+) MB", text)
    return Result(tokens / seconds, f"{megabytes:,.0f} MB")


def train_ours(data: Path, steps: int, threads: int, *flags: object) -> Result:
    return train("--data", data, "--preset", "tiny", "--steps", steps, "--threads", threads, *flags)


def peer_speed(script: str, *flags: object) -> Result:
    text = "".join(run_peer(script, *flags))
    megabytes = number(r"(\d+) MB", text)
    return Result(number(r"(\d+) tokens/s", text), f"{megabytes:,.0f} MB")


def train_peer(data: Path, steps: int, threads: int, *flags: object) -> Result:
    return peer_speed("torch_baseline.py", data, "--steps", steps, "--threads", threads, *flags)


def has_bf16() -> bool:
    with tempfile.TemporaryDirectory() as out:
        text = run(BIN / "clearhead", "train", "--out", out, "--steps", 1, "--precision", "bf16")
    return "AVX512-BF16" not in text  # which the warning names


def bench_tiny(args: Namespace) -> None:
    usual = (args.data, args.steps, args.threads)
    contestants = {
        "Clearhead": lambda _: train_ours(*usual),
        "PyTorch": lambda _: train_peer(*usual),
        "Clearhead, one thread": lambda _: train_ours(args.data, args.steps // 2, 1),
    }
    if has_bf16():
        contestants["Clearhead, bf16"] = lambda _: train_ours(*usual, "--precision", "bf16")
    ours, peer, alone, *mixed = in_turns(args.rounds, SPEED, contestants)
    peak = float(run(BIN / "gemm_peak", "--threads", args.threads))
    share = ours * TINY_FLOPS_PER_TOKEN / 1e9 / peak
    print(f"\n{ours / peer:.2f}× PyTorch; {args.threads} threads give {ours / alone:.2f}× one;")
    print(f"{share:.0%} of the GEMM peak of {peak:.0f} GFLOP/s")
    print(f"In bf16, {mixed[0] / peer:.2f}× PyTorch" if mixed else "There is no bf16 here")


def bench_base(args: Namespace) -> None:
    flags = [*BASE_SHAPE, "--micro-batch-tokens", 1024]  # as in the `base` preset
    ours, peer = in_turns(
        args.rounds,
        SPEED,
        {
            "Clearhead": lambda _: train_ours(args.data, 3, args.threads, *flags),
            "PyTorch": lambda _: train_peer(args.data, 3, args.threads, *BASE_SHAPE),
        },
    )
    print(f"\n{ours / peer:.2f}× PyTorch")


def bench_corpus(args: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for split, copies in (("train", 10), ("val", 1)):
            for name in (f"{split}.de", f"{split}.en"):
                text = gzip.decompress((args.data / f"{name}.gz").read_bytes())
                Path(folder, name).write_bytes(text * copies)
        once, tenfold = in_turns(
            args.rounds,
            SPEED,
            {
                "Multi30k": lambda _: train_ours(args.data, args.steps, args.threads),
                "Ten copies of it": lambda _: train_ours(Path(folder), args.steps, args.threads),
            },
        )
    print(f"\nA token takes {once / tenfold:.2f}× as long")


def bench_lora(args: Namespace) -> None:
    gpt2 = model_folder("gpt2")
    text = ROOT / "chapters/12-backpropagation/README.md"
    common = ["--steps", 8, "--threads", args.threads]
    ours, theirs = in_turns(
        args.rounds,
        SPEED,
        {
            "Clearhead": lambda _: train(
                "--init", gpt2, "--lora", 8, "--text", text, *common, skipped_steps=1
            ),
            "PEFT": lambda _: peer_speed("peft_baseline.py", gpt2, text, *common),
        },
    )
    print(f"\n{ours / theirs:.2f}× PEFT")


def bench_chat(args: Namespace) -> None:
    """One epoch of the first 80 instructions. The speed counts the answers' tokens."""
    if args.chat is None:
        print("This bench needs --chat FILE")
        return
    base = model_folder("smollm-base")
    with tempfile.TemporaryDirectory() as folder:
        file, one = Path(folder, "some.json"), Path(folder, "one.json")
        records = json.loads(args.chat.read_text())
        file.write_text(json.dumps(records[:80]))
        one.write_text(json.dumps(records[:1]))
        flags = ["--init", base, "--lora", 8, "--chat", file, "--valid-chat", one, "--epochs", 1]
        threads = ["--threads", args.threads]
        ours, theirs = in_turns(
            args.rounds,
            SPEED,
            {
                "Clearhead": lambda _: train(*flags, *threads, skipped_steps=1),
                "PEFT": lambda _: peer_speed("peft_chat.py", base, file, *threads),
            },
        )
    print(f"\n{ours / theirs:.2f}× PEFT")


def train_whole(args: Namespace, preset: str, seed: int) -> Result:
    flags = ["--data", args.data, "--preset", preset, "--seed", seed, "--threads", args.threads]
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run(BIN / "clearhead", "train", "--out", out, *flags)
        seconds = time.perf_counter() - start
        source = (args.data / "val.de.gz").read_bytes()
        text, _ = run_apart(
            BIN / "clearhead", "translate", "--model", out, "--beam", 1, stdin=source
        )
    report = run(BIN / "clearhead", "bleu", args.data / "val.en.gz", stdin=text.encode())
    bleu = number(r"BLEU = ([\d.]+)", report)
    print(f"{preset}, seed {seed}: {bleu:.2f} BLEU in {seconds:.0f} s", flush=True)
    return Result(seconds, f"{bleu:.2f}")


def bench_presets(args: Namespace) -> None:
    quick, sprint = in_turns(
        args.rounds,
        ("Seconds", "Greedy BLEU of that run"),
        {
            "quick": lambda seed: train_whole(args, "quick", seed),
            "sprint": lambda seed: train_whole(args, "sprint", seed),
        },
    )
    print(f"\nsprint takes {sprint / quick:.2f} of quick's time")
