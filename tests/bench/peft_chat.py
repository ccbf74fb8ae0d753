"""The peer for instruction tuning: PEFT on PyTorch, with padded batches of eight exchanges."""

import argparse
import json
from pathlib import Path

import peft
import torch
from peft_baseline import RANK, time_steps
from transformers import AutoModelForCausalLM, AutoTokenizer

EXCHANGES_A_STEP = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("records", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    inputs, labels = [], []
    for record in json.loads(args.records.read_text()):
        question = f"{record['instruction']}\n\n{record['input']}".strip()
        prompt = tokenizer.encode(
            f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"
        )
        answer = tokenizer.encode(f"{record['output']}<|im_end|>")
        inputs.append(torch.tensor(prompt + answer))
        labels.append(torch.tensor([-100] * len(prompt) + answer))
    pad = torch.nn.utils.rnn.pad_sequence
    batches = [
        (
            pad(inputs[first : first + EXCHANGES_A_STEP], batch_first=True),
            pad(labels[first : first + EXCHANGES_A_STEP], batch_first=True, padding_value=-100),
        )
        for first in range(0, len(inputs), EXCHANGES_A_STEP)
    ]
    controls = tokenizer.convert_tokens_to_ids(["<|im_start|>", "<|im_end|>"])
    config = peft.LoraConfig(
        r=RANK, lora_alpha=RANK, target_modules="all-linear", trainable_token_indices=controls
    )
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    time_steps(peft.get_peft_model(model, config), batches)


if __name__ == "__main__":
    main()
