#!/usr/bin/env python3
"""Writes tests/published: tiny random models of each published family, and transformers' answers.

    make_published_fixture.py            write those that are missing
    make_published_fixture.py --check    fail if transformers now answers otherwise
    make_published_fixture.py --real DIR [--multi30k DIR] MODEL...
                                         write its answers for these model folders into DIR

Each folder's expected.json and expected.safetensors are what tests/library/published.cpp checks.
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers
from published_texts import AWKWARD, PROMPTS, random_texts
from safetensors.torch import load_file, save_file
from tiny_models import TINY

FOLDER = Path(__file__).resolve().parents[1] / "published"
CLASSES = {
    "gpt2": transformers.AutoModelForCausalLM,
    "llama": transformers.AutoModelForCausalLM,
    "qwen2": transformers.AutoModelForCausalLM,
    "qwen3": transformers.AutoModelForCausalLM,
    "granitemoe": transformers.AutoModelForCausalLM,
    "bert": transformers.AutoModelForMaskedLM,
    "t5": transformers.AutoModelForSeq2SeqLM,
}


def answer(model: Any, ids: list[int], tokens: int) -> tuple[list[int], torch.Tensor]:
    """The greedy tokens, if the model writes any, and the logits of the prompt or of its answer."""
    given = torch.tensor([ids])
    if model.config.model_type == "bert":
        return [], model(given).logits[0]
    written = model.generate(
        given,
        attention_mask=torch.ones_like(given),
        max_new_tokens=tokens,
        do_sample=False,
        num_beams=1,
    )
    if model.config.is_encoder_decoder:
        return written[0, 1:].tolist(), model(given, decoder_input_ids=written[:, :-1]).logits[0]
    return written[0, len(ids) :].tolist(), model(given).logits[0]


def expected(
    folder: Path, texts: list[str], prompts: list[str], tokens: int
) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
    family = transformers.AutoConfig.from_pretrained(folder).model_type
    model = CLASSES[family].from_pretrained(folder, dtype=torch.float32).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if family == "llama":  # GPT-2's class would drop the step that splits off SmolLM2's digits
        tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(folder)
    facts: dict[str, Any] = {
        "texts": [[text, tokenizer(text).input_ids] for text in texts],
        "tokens": tokens,
        "prompts": [],
    }
    logits = {}
    for number, prompt in enumerate(prompts):
        ids = tokenizer(prompt).input_ids
        greedy, logits[str(number)] = answer(model, ids, tokens)
        facts["prompts"].append({"text": prompt, "ids": ids, "greedy": greedy})
    if tokenizer.chat_template:
        message = [{"role": "user", "content": "Hello"}]
        facts["chat"] = tokenizer.apply_chat_template(  # a date stays as its format
            message, tokenize=False, add_generation_prompt=True, strftime_now=lambda form: form
        )
    return facts, {name: matrix.contiguous() for name, matrix in logits.items()}


def save(folder: Path, facts: dict[str, Any], logits: dict[str, torch.Tensor]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "expected.json").write_text(json.dumps(facts, separators=(",", ":")) + "\n")
    save_file(logits, folder / "expected.safetensors")


def tiny_answers(folder: Path) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
    return expected(folder, AWKWARD + random_texts(30), PROMPTS[:2], 12)


def write_tiny() -> None:
    for name, make in TINY.items():
        if (FOLDER / name).exists():  # stored adapters rest on these very weights
            continue
        with tempfile.TemporaryDirectory() as scratch:
            torch.manual_seed(1)
            make(FOLDER / name, Path(scratch))
        save(FOLDER / name, *tiny_answers(FOLDER / name))


def check_tiny() -> None:
    for name in TINY:
        facts, logits = tiny_answers(FOLDER / name)
        if facts != json.loads((FOLDER / name / "expected.json").read_text()):
            raise SystemExit(f"transformers gives other ids for {name}")
        torch.testing.assert_close(
            logits, load_file(FOLDER / name / "expected.safetensors"), rtol=0, atol=1e-4
        )
    print("transformers agrees with tests/published")


def validation_text(multi30k: Path) -> list[str]:
    files = (multi30k / f"raw/val.{language}.gz" for language in ("en", "de", "fr"))
    return [
        line for file in files for line in gzip.decompress(file.read_bytes()).decode().splitlines()
    ]


def conversations(folder: Path) -> list[dict[str, Any]]:
    """With and without a system prompt, and ending with a question or with an answer."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    turns = [
        ("system", " Be brief.\n"),
        ("user", "\nWhat is 12 + 345? "),
        ("assistant", "<think>\nAdd them.\n</think>\n\n357"),
        ("user", "Thanks"),
        ("assistant", "\nYou are welcome."),
    ]
    found = []
    for some in (turns[first:end] for first in (0, 1) for end in (2, 3, 4, 5)):
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(
                [{"role": role, "content": content} for role, content in some],
                tokenize=False,
                add_generation_prompt=some[-1][0] == "user",
                strftime_now=lambda form: form,
            )
            found.append({"turns": some, "text": text})
    return found


def write_real(out: Path, folders: list[Path], multi30k: Path | None) -> None:
    texts = AWKWARD + random_texts(500) + (validation_text(multi30k) if multi30k else [])
    for folder in folders:
        answers = transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder
        task = "translate English to German: " if answers else ""
        facts, logits = expected(folder, texts, [task + prompt for prompt in PROMPTS], 50)
        name = folder.parents[1].name if folder.parent.name == "snapshots" else folder.name
        facts |= {"folder": str(folder.resolve()), "conversations": conversations(folder)}
        save(out / name, facts, logits)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--multi30k", type=Path)
    parser.add_argument("models", nargs="*", type=Path)
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_grad_enabled(False)
    if options.real:
        write_real(options.real, options.models, options.multi30k)
    elif options.check:
        check_tiny()
    else:
        write_tiny()


if __name__ == "__main__":
    main()
