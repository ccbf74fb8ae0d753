"""The peer for LoRA: PEFT on PyTorch, with the layers, windows and batches of the `lora` preset."""

import argparse
import resource
import time
from pathlib import Path

import peft
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

WINDOW, WINDOWS_A_STEP, RANK = 128, 4, 8


def time_steps(model: torch.nn.Module, batches: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
    """Each batch is its inputs and its labels, in which -100 marks a token that costs no loss."""
    model.eval()  # which turns dropout off, as the presets have it
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    adam = torch.optim.Adam(learning, lr=2e-3)
    seconds = []
    for inputs, labels in batches:
        start = time.perf_counter()
        model(inputs, labels=labels, use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(learning, 1)
        adam.step()
        adam.zero_grad()
        seconds.append(time.perf_counter() - start)
    tokens = sum(int((labels >= 0).sum()) for _, labels in batches[1:])
    speed = tokens / sum(seconds[1:])  # the first step pays for its memory
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{speed:.0f} tokens/s, {megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("text", type=Path)
    parser.add_argument("--steps", type=int, default=8)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    ids = torch.tensor(tokenizer(args.text.read_text(), verbose=False).input_ids)
    batches = ids[: args.steps * WINDOWS_A_STEP * WINDOW].view(args.steps, WINDOWS_A_STEP, WINDOW)
    config = peft.LoraConfig(
        r=RANK, lora_alpha=RANK, target_modules="all-linear", fan_in_fan_out=True
    )
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    time_steps(peft.get_peft_model(model, config), [(batch, batch) for batch in batches])


if __name__ == "__main__":
    main()
