"""Holds `clearhead embed` against sentence-transformers, and `clearhead chat` against transformers.

python3 tests/reference/check_assistant.py EMBEDDING-MODEL CHAT-MODEL
"""

import subprocess
import sys

import torch
from ask_peft import CAPTIONS, CLEARHEAD
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

AWKWARD = ["", "  Spaces  round it ", "Füße, 猫 and 🙂", "very long " * 400]
TURNS = ["My name is Sam, and I am 12.", "What is my name?", "And my age?"]


def clearhead(arguments: list[str], lines: list[str]) -> str:
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.check_output([CLEARHEAD, *arguments], input=text, text=True)


def check_vectors(folder: str) -> None:
    texts = (CAPTIONS / "val.en").read_text().splitlines()[:200] + AWKWARD
    lines = clearhead(["embed", "--model", folder], texts).splitlines()
    ours = torch.tensor([[float(word) for word in line.split()] for line in lines])
    theirs = SentenceTransformer(folder).encode(texts, convert_to_tensor=True)
    print(f"{len(texts)} vectors within {(ours - theirs).abs().max():.1e}")
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


def check_conversation(folder: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer._tokenizer = tokenizer.backend_tokenizer.from_file(f"{folder}/tokenizer.json")
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    messages, theirs = [], ""
    for turn in TURNS:
        messages.append({"role": "user", "content": turn})
        given = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        written = model.generate(**given, do_sample=False, max_new_tokens=40)[0]
        answer = tokenizer.decode(written[given["input_ids"].shape[1] :], skip_special_tokens=True)
        messages.append({"role": "assistant", "content": answer})
        theirs += answer + "\n"
    ours = clearhead(["chat", "--model", folder, "--temperature", "0", "--tokens", "40"], TURNS)
    print(ours)
    assert ours == theirs, theirs


if __name__ == "__main__":
    check_vectors(sys.argv[1])
    check_conversation(sys.argv[2])
