#!/usr/bin/env python3
"""Trains an adapter on each model with Clearhead, exports it, and records what PEFT makes of it.

Each gets a folder in OUT, which tests/chapters/ch32.cpp checks: the run's config.json and
model.safetensors, PEFT's logits, and the adapter as PEFT saves it again.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import peft
import torch
from make_published_fixture import CLASSES
from safetensors.torch import save_file
from transformers import AutoConfig, AutoTokenizer

ROOT = Path(__file__).resolve().parents[2]
CLEARHEAD = Path(os.environ.get("CLEARHEAD_BUILD", ROOT / "build")) / "bin/clearhead"
CAPTIONS = ROOT / "data/captions"
IDS = [5, 9, 20, 7, 11]


def train_and_export(base: Path, scratch: Path, chat: bool) -> None:
    data = ["--text", CAPTIONS / "val.en"]
    if AutoConfig.from_pretrained(base).is_encoder_decoder:
        data = ["--train-source", CAPTIONS / "val.en", "--train-target", CAPTIONS / "val.en"]
    if chat:
        data = ["--chat", scratch / "chat.tsv"]
        (scratch / "chat.tsv").write_text("Who runs?\tA dog.\nWho reads?\tA man.\n")
    brief = ["--lora", "2", "--steps", "3", "--warmup", "1", "--batch-tokens", "64"]
    for command in (
        ["train", "--init", base, *data, *brief, "--out", scratch / "run"],
        ["export", "--model", scratch / "run", "--out", scratch / "export"],
    ):
        subprocess.run([CLEARHEAD, *command], check=True)


def ask(base: Path, scratch: Path, out: Path) -> None:
    config = AutoConfig.from_pretrained(base)
    model = CLASSES[config.model_type].from_pretrained(base, dtype=torch.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # a missing key is only a warning to PEFT
        model = peft.PeftModel.from_pretrained(model, scratch / "export").eval()
    layout = json.loads((scratch / "run/config.json").read_text()).get("chat")
    controls = [layout["open"], layout["close"]] if layout else []
    given = {"input_ids": torch.tensor([controls + IDS])}
    if config.is_encoder_decoder:
        given["labels"] = given["input_ids"]
    with torch.no_grad():
        logits = model(**given).logits[0]
    save_file({"logits": logits.contiguous()}, out / "logits.safetensors")
    save_file(peft.get_peft_model_state_dict(model), out / "peft.safetensors")
    if (
        scratch / "export/chat_template.jinja"
    ).exists():  # the exported template must write what the page describes
        tokenizer = AutoTokenizer.from_pretrained(base)
        tokenizer.chat_template = (scratch / "export/chat_template.jinja").read_text()
        turns = [{"role": "system", "content": "S"}, {"role": "user", "content": "U"}]
        text = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        a, b = tokenizer.convert_ids_to_tokens(controls)
        assert text == f"{a}system\nS{b}\n{a}user\nU{b}\n{a}assistant\n", text


def keep_run(base: Path, scratch: Path, out: Path) -> None:
    shutil.copy(scratch / "run/model.safetensors", out)
    config = json.loads((scratch / "run/config.json").read_text())
    config["base"] = os.path.relpath(base.resolve(), out.resolve())
    (out / "config.json").write_text(json.dumps(config, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--chat", action="store_true", help="train on conversations")
    args = parser.parse_args()
    for base in args.models:
        name = base.parents[1].name if base.parent.name == "snapshots" else base.name
        out = args.out / (f"{name}-chat" if args.chat else name)
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            train_and_export(base, Path(scratch), args.chat)
            ask(base, Path(scratch), out)
            keep_run(base, Path(scratch), out)


if __name__ == "__main__":
    main()
