"""Writing and reading in 16, 8 and 4 bits, against llama.cpp with the same model."""

import json
import re
import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path

import native_llama
from measuring import BIN, ROOT, Result, in_turns, model_folder, number, run, run_apart

KINDS = {16: "BF16", 8: "Q8_0", 4: "Q4_0"}
NEW_TOKENS = 64
SPEED = ("Tokens/s", "MB of weights")


def prompt_of(model: Path, tokens: int) -> bytes:
    """The beginning of a chapter, with no more than this many tokens. It ends within a sentence."""
    words = (ROOT / "chapters/12-backpropagation/README.md").read_text().split()
    beginnings = [" ".join(words[:count]) for count in range(1, tokens)]
    text = "\n".join(beginnings).encode()
    ids = run_apart(BIN / "clearhead", "tokenize", "--model", model, "--ids", stdin=text)[0]
    short = [line for line in ids.splitlines() if len(line.split()) <= tokens]
    return beginnings[len(short) - 1].encode()


def megabytes(file: Path) -> str:
    return f"{file.stat().st_size / 1e6:.0f}"


def race(args: Namespace, title: str, model: Path, gguf: Path, prompt: int, writes: bool) -> None:
    text = prompt_of(model, prompt)
    tokens = NEW_TOKENS + 1 if writes else 1
    flags = ["--temperature", 0, "--tokens", tokens, "--threads", args.threads, "--time"]
    ids = run_apart(BIN / "clearhead", "tokenize", "--model", model, "--ids", stdin=text)[0]
    prompt = len(ids.split())

    def ours(_: int) -> Result:
        report = run_apart(BIN / "clearhead", "generate", "--model", model, *flags, stdin=text)[1]
        reading = number(r"first after ([\d.]+) s", report)
        writing = number(r"tokens in ([\d.]+) s", report) - reading
        speed = (number(r"wrote (\d+)", report) - 1) / writing if writes else prompt / reading
        return Result(speed, megabytes(next(model.glob("*.safetensors"))))

    def theirs(_: int) -> Result:
        work = ["-p", 0, "-n", NEW_TOKENS, "-d", prompt] if writes else ["-p", prompt, "-n", 0]
        how = ["-t", args.threads, "-r", 1, "-o", "json"]
        report = run_apart(native_llama.tool("llama-bench"), "-m", gguf, *work, *how)[0]
        return Result(json.loads(report)[0]["avg_ts"], megabytes(gguf))

    speeds = in_turns(args.rounds, SPEED, {f"Clearhead, {title}": ours, "llama.cpp": theirs})
    print(f"\n{speeds[0] / speeds[1]:.2f}× llama.cpp\n", flush=True)


def compacted(model: str, bits: int, scratch: Path) -> Path:
    if bits == 16:
        return Path(model)
    run(
        BIN / "clearhead", "compact", "--model", model, "--bits", bits, "--out", scratch / str(bits)
    )
    return scratch / str(bits)


def bench_bits(args: Namespace) -> None:
    model = model_folder("HuggingFaceTB/SmolLM2-360M-Instruct")
    with tempfile.TemporaryDirectory() as folder:
        for bits, kind in KINDS.items():
            files = (
                compacted(model, bits, Path(folder)),
                native_llama.converted(model, kind, Path(folder)),
            )
            race(args, f"{bits} bits, writing", *files, 8, writes=True)
            race(args, f"{bits} bits, reading", *files, 407, writes=False)
            if bits == 8:
                race(args, "8 bits, writing after 2,000 tokens", *files, 2000, writes=True)


def bench_experts(args: Namespace) -> None:
    model = model_folder("granite")
    with tempfile.TemporaryDirectory() as folder:
        files = (
            compacted(model, 8, Path(folder)),
            native_llama.converted(model, "Q8_0", Path(folder)),
        )
        race(args, "writing", *files, 8, writes=True)
        race(args, "reading", *files, 407, writes=False)


def bench_divergence(args: Namespace) -> None:
    """Each program against itself in single precision, on six windows of 512 tokens of --text."""
    model = model_folder("HuggingFaceTB/SmolLM2-360M-Instruct")
    print(run(BIN / "ch39", "--model", model, "--text", args.text))
    with tempfile.TemporaryDirectory() as folder:
        file = partial(native_llama.converted, model, folder=Path(folder))
        measure = [native_llama.tool("llama-perplexity"), "-t", args.threads, "-c", 512]
        measure += ["--chunks", 6, "--kl-divergence-base", Path(folder) / "logits"]
        run(*measure, "-m", file("F32"), "-f", args.text)
        for kind in ("Q8_0", "Q4_0"):
            report = run(*measure, "-m", file(kind), "--kl-divergence")
            print(f"llama.cpp, {kind}:", re.findall(r"Mean +KLD: +(\S+)", report)[0])
