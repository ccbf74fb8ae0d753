"""Makes tiny random models with the real vocabularies and chat templates of Qwen and Llama 3.2.

python3 tests/reference/real_vocabularies.py DIR

Those come from llama.cpp's source, which also has the ids that the real tokenisers give some texts.
"""

import sys
from pathlib import Path
from typing import Any

import gguf
import torch
import transformers
from tiny_models import llama_3_tokenizer, relative

sys.path.append(str(Path(__file__).parents[1] / "bench"))
import native_llama  # noqa: E402

MODELS = native_llama.source() / "models"
CONTROL = 3  # a kind of token


def tokenizer_of(name: str) -> Any:
    file = MODELS / f"ggml-vocab-{name}.gguf"
    fields = gguf.GGUFReader(file).fields
    tokens, kinds, pairs = (
        fields[f"tokenizer.ggml.{key}"].contents() for key in ("tokens", "token_type", "merges")
    )
    vocab = {token: number for number, token in enumerate(tokens)}
    merges = [tuple(pair.split(" ")) for pair in pairs]
    specials = [token for token, kind in zip(tokens, kinds, strict=True) if kind == CONTROL]
    if name == "qwen2":
        tokenizer = transformers.Qwen2Tokenizer(vocab, merges, extra_special_tokens=specials)
        tokenizer.add_tokens(["<think>", "</think>"])
    else:
        tokenizer = llama_3_tokenizer(vocab, merges, specials)
    texts = Path(f"{file}.inp").read_text().split("\n__ggml_vocab_test__\n")
    for text, ids in zip(texts, Path(f"{file}.out").read_text().splitlines(), strict=False):
        assert tokenizer.encode(text, add_special_tokens=False) == list(map(int, ids.split())), text
    return tokenizer


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    torch.manual_seed(1)
    qwen = tokenizer_of("qwen2")
    for family, tokenizer, template in (
        ("qwen2", qwen, "Qwen-Qwen2.5-7B-Instruct"),
        ("qwen3", qwen, "Qwen-Qwen3-0.6B"),
        ("llama", tokenizer_of("llama-bpe"), "meta-llama-Llama-3.2-3B-Instruct"),
    ):
        text = (MODELS / f"templates/{template}.jinja").read_text()
        relative(Path(sys.argv[1], template), family, tokenizer, text, tie_word_embeddings=True)
