"""Record what PyTorch and transformers make of the losses of chapters 35 to 40.

python3 tests/reference/make_assistant_fixture.py           write the fixture
python3 tests/reference/make_assistant_fixture.py --check   compare it with a fresh run
"""

import sys
from pathlib import Path

import torch
from make_modern_fixture import Cases, record
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

FILE = Path(__file__).with_name("assistant.safetensors")
TINY = Path(__file__).parents[1] / "published"
CONVERSATION = [
    {"role": "user", "content": "A dog runs."},
    {"role": "assistant", "content": "A man reads."},
    {"role": "user", "content": "Two  lines\nhere"},
    {"role": "assistant", "content": "A cat."},
]
TEXTS = ["A dog runs.", "Two men are reading in the park."]


def log_probabilities(logits: Tensor) -> Tensor:
    picked = logits.log_softmax(1)[range(5), [3, 0, 3, 1, 2]]
    return torch.stack([picked[:2].sum(), picked[2:].sum()])[:, None]


def preference_loss(log_p: Tensor) -> Tensor:
    rewards = 0.7 * (log_p[:, 0] - torch.tensor([-1, -2, 0.5, 3]))
    return -functional.logsigmoid(rewards[0::2] - rewards[1::2]).sum().view(1, 1) / 3


def reward_loss(log_p: Tensor) -> Tensor:
    rewards = torch.tensor([1, 0, 0.25, 3])
    advantages = (rewards - rewards.mean()) / rewards.std(correction=0)
    return -(advantages * log_p[:, 0]).sum().view(1, 1) / 5


def route_gates(scores: Tensor) -> Tensor:
    best = scores.topk(2)
    return torch.zeros_like(scores).scatter(1, best.indices, best.values.softmax(1))


def balance_loss(scores: Tensor) -> Tensor:
    f = functional.one_hot(scores.topk(2).indices, 5).sum((0, 1)) / (2 * len(scores))
    return 0.3 * 5 * (f * scores.softmax(1).mean(0)).sum().view(1, 1)


CASES: Cases = {
    "mean_rows": (lambda x: torch.stack([x[:3].mean(0), x[4]]), [(5, 3)]),
    "log_probabilities": (log_probabilities, [(5, 4)]),
    "preference_loss": (preference_loss, [(4, 1)]),
    "reward_loss": (reward_loss, [(4, 1)]),
    "route_gates": (route_gates, [(4, 5)]),
    "balance_loss": (balance_loss, [(4, 5)]),
}


def chat() -> dict[str, Tensor]:
    """The ids of the conversation, the loss of its answers, and one gradient of that loss."""
    tokenizer = AutoTokenizer.from_pretrained(TINY / "llama")
    model = AutoModelForCausalLM.from_pretrained(TINY / "llama", dtype=torch.float32)

    def ids(turns: list[dict[str, str]], prompt: bool = False) -> list[int]:
        return tokenizer.apply_chat_template(turns, add_generation_prompt=prompt)["input_ids"]

    whole = torch.tensor(ids(CONVERSATION))
    labels = torch.full_like(whole, -100)
    for turn in (1, 3):  # without the line break after the closing token
        answer = slice(len(ids(CONVERSATION[:turn], True)), len(ids(CONVERSATION[: turn + 1])) - 1)
        labels[answer] = whole[answer]
    loss = model(whole[None], labels=labels[None]).loss
    loss.backward()
    own_system = [{"role": "system", "content": "Be kind."}, *CONVERSATION[:3]]
    return {
        "chat.ids": whole[None],
        "chat.prompt": torch.tensor([ids(own_system, True)]),
        "chat.loss": loss.view(1, 1),
        "chat.d_table": model.model.embed_tokens.weight.grad,
    }


def pooled() -> dict[str, Tensor]:
    tokenizer = AutoTokenizer.from_pretrained(TINY / "bert")
    model = AutoModel.from_pretrained(TINY / "bert", dtype=torch.float32, add_pooling_layer=False)
    states = [model(**tokenizer(text, return_tensors="pt"))[0][0] for text in TEXTS]
    return {
        "bert.mean": torch.stack([h.mean(0) for h in states]),
        "bert.first": functional.normalize(torch.stack([h[0] for h in states])),
    }


if __name__ == "__main__":
    found = {name: m.detach().float().contiguous() for name, m in (chat() | pooled()).items()}
    found |= record(CASES)
    if "--check" in sys.argv:
        torch.testing.assert_close(found, load_file(FILE))
    else:
        save_file(found, FILE)
