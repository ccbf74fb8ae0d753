#!/usr/bin/env python3
"""Writes variations.json: what transformers makes of the tiny models when their keys are changed.

    make_variations_fixture.py            write it
    make_variations_fixture.py --check    fail if transformers now answers otherwise

Every key of each family's config class gets a seeded new value, and so do the keys that all models
and tokenisers heed. tests/library/published.cpp requires us to agree, or to refuse the key by name.
"""

import dataclasses
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import torch
import transformers
from make_published_fixture import CLASSES, FOLDER, answer

FIXTURE = Path(__file__).with_name("variations.json")
TEXT = " A Dög's 12 newword NewWord\nruns  [SEP]</s> <|endoftext|><new> the end "
PROMPT = [20, 31, 42, 53, 64, 75]
NEW = {"content": "newword", "single_word": False, "lstrip": False, "rstrip": False}
GENERIC = {"tokenizer_config.json": {"tokenizer_class": "PreTrainedTokenizerFast"}}
SHARED = {
    "is_causal": [False, True],
    "sliding_window": [2],
    "attention_chunk_size": [2],
    "layer_types": [["full_attention"] * 2],
    "rope_scaling": [{"rope_type": "default"}, {"rope_type": "linear", "factor": 2.0}],
    "rope_theta": [7.0],
    "partial_rotary_factor": [0.5],
    "chunk_size_feed_forward": [1],
    "dtype": ["float16"],
    "a_key_of_no_meaning": [3],
}

Patch = dict[str, Any]


def merged(old: Any, patch: Any) -> Any:
    """A JSON merge patch, as in RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    new = dict(old) if isinstance(old, dict) else {}
    for key, value in patch.items():
        new[key] = merged(new.get(key), value)
    return {key: value for key, value in new.items() if value is not None or key not in patch}


def other_value(value: Any, key: str, random: Random) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, float):
        return round(random.uniform(0.05, 0.5), 2)
    if isinstance(value, str) and ("act" in key or "proj" in key):
        return random.choice([name for name in ("relu", "silu", "gelu") if name != value])
    room = 16 if key == "max_position_embeddings" else 0  # for the prompt and its continuation
    return room + random.choice([number for number in (2, 3, 4, 6) if number != value])


def config_patches(folder: Path, random: Random) -> Iterator[tuple[str, Patch]]:
    config = transformers.AutoConfig.from_pretrained(folder)
    inherited = {field.name for field in dataclasses.fields(transformers.PreTrainedConfig)}
    own = [field.name for field in dataclasses.fields(config) if field.name not in inherited]
    for key in [*own, *config.attribute_map]:
        value = other_value(getattr(config, key), key, random)
        files = ["config.json", "generation_config.json"][: 2 if key.endswith("token_id") else 1]
        yield key, {file: {key: value} for file in files}
    for key, values in SHARED.items():
        for value in values:
            yield key, {"config.json": {key: value}}
    if config.model_type != "bert":
        written = results(folder)["greedy"]
        yield "", {"generation_config.json": {"eos_token_id": [5, written[2]]}}


def tokenizer_patches(folder: Path) -> Iterator[tuple[str, Patch]]:
    """Those with no key must open."""
    file = json.loads((folder / "tokenizer.json").read_text())
    size = len(file["model"]["vocab"])
    for key, value in {
        "do_lower_case": False,
        "strip_accents": False,
        "split_special_tokens": True,
        "add_prefix_space": True,
        "add_bos_token": True,
        "legacy": False,
        "pad_token": "e",
    }.items():
        yield key, {"tokenizer_config.json": {key: value}}
        yield key, merged(GENERIC, {"tokenizer_config.json": {key: value}})
    known = {str(token["id"]): token for token in file["added_tokens"]}
    decoder = {id: {k: v for k, v in token.items() if k != "id"} for id, token in known.items()}
    new = NEW | {"normalized": True, "special": False}
    yield "", {"tokenizer_config.json": {"added_tokens_decoder": decoder | {str(size): new}}}
    yield "", {"added_tokens.json": {"newword": size}}
    yield "", {"tokenizer.json": {"added_tokens": [*known.values(), new | {"id": size}]}}
    changes: list[tuple[str, Patch]] = [("", {"post_processor": None})]
    if file["model"]["type"] == "WordPiece":
        ids = file["model"]["vocab"]
        frame = {"cls": ["[CLS]", ids["[CLS]"]], "sep": ["[SEP]", ids["[SEP]"]]}
        frame |= {"type": "BertProcessing", "single": None, "pair": None, "special_tokens": None}
        changes += [("", {"post_processor": frame}), ("", {"normalizer": {"lowercase": False}})]
    if file["model"]["type"] == "Unigram":
        for scheme in ("always", "never", "first"):
            step = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme}
            key = "prepend_scheme" if scheme == "first" else ""
            changes.append((key, {"pre_tokenizer": step | {"split": True, "pretokenizers": None}}))
    for key, change in changes:
        yield key, {"tokenizer.json": change}
        yield key, GENERIC | {"tokenizer.json": change}


def results(folder: Path) -> dict[str, Any]:
    family = transformers.AutoConfig.from_pretrained(folder).model_type
    model = CLASSES[family].from_pretrained(folder, dtype=torch.float32).eval()
    greedy, logits = answer(model, PROMPT, 5)
    return {"greedy": greedy, "logits": [round(x, 3) for x in logits[:, 7].tolist()]}


def variation(name: str, key: str, patch: Patch) -> dict[str, Any] | None:
    """None, if transformers cannot use the folder itself."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(FOLDER / name, Path(scratch) / name))
        for file, change in patch.items():
            old = json.loads((folder / file).read_text()) if (folder / file).exists() else {}
            (folder / file).write_text(json.dumps(merged(old, change)))
        try:
            if any(file.endswith("config.json") and "token" not in file for file in patch):
                found = results(folder)
            else:
                found = {"ids": transformers.AutoTokenizer.from_pretrained(folder)(TEXT).input_ids}
        except Exception:  # noqa: BLE001 - it raises a dozen kinds
            return None
    return {"model": name, "key": key, "patch": patch} | found


def main() -> None:
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    transformers.logging.disable_progress_bar()
    torch.set_grad_enabled(False)
    random = Random(1)
    cases = []
    for name in ("gpt2", "bert", "t5", "llama"):
        patches = [*config_patches(FOLDER / name, random), *tokenizer_patches(FOLDER / name)]
        for key, patch in patches:
            torch.manual_seed(1)  # a weight that the files lack is drawn at random
            if case := variation(name, key, patch):
                cases.append(case)
    if "--check" not in sys.argv:
        lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
        head = json.dumps({"text": TEXT, "prompt": PROMPT})[:-1]
        FIXTURE.write_text(f'{head}, "cases": [\n{lines}]}}\n')
        return
    for now, then in zip(cases, json.loads(FIXTURE.read_text())["cases"], strict=True):
        torch.testing.assert_close(now.pop("logits", []), then.pop("logits", []), rtol=0, atol=2e-3)
        if now != then:
            raise SystemExit(f"transformers now reads {then['patch']} otherwise")
    print("transformers agrees with variations.json")


if __name__ == "__main__":
    main()
