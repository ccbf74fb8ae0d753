#!/usr/bin/env python3
"""Records what hooks in transformers see inside a model, for tests/chapters/ch31.cpp.

    make_hooks_fixture.py                        write tests/reference/hooks, from the tiny models
    make_hooks_fixture.py --check                fail if transformers now answers otherwise
    make_hooks_fixture.py --real DIR MODEL...    write the same for these model folders into DIR

A file holds activations of a middle layer under our probes' names, and the logits without one head.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from make_published_fixture import CLASSES
from make_published_fixture import FOLDER as TINY_FOLDER
from safetensors.torch import load_file, save_file
from torch import Tensor

FOLDER = Path(__file__).with_name("hooks")
TINY = ("gpt2", "bert", "t5")
HEAD = 1
SENTENCE = "The animal didn't cross the street because it was too tired."


@dataclass
class Layer:
    """Our names for a layer and one of its attentions, and the paths of their modules."""

    name: str
    attention_name: str
    block: str
    attention: str  # returns the weights last
    w_o: str  # is given the heads' outputs, side by side
    contract: str  # is given the feed-forward network's hidden layer


def layers_of(config: Any) -> list[Layer]:
    n = config.num_hidden_layers // 2
    if config.model_type == "gpt2":
        paths = (f"transformer.h.{n}", "attn", "attn.c_proj", "mlp.c_proj")
        return [Layer(f"stack.{n}", "self_attention", *paths)]
    if config.model_type == "bert":
        paths = (f"bert.encoder.layer.{n}", "attention", "attention.output.dense", "output.dense")
        return [Layer(f"stack.{n}", "self_attention", *paths)]
    own, cross = "layer.0.SelfAttention", "layer.1.EncDecAttention"
    encoder = (f"encoder.block.{n}", own, f"{own}.o", "layer.1.DenseReluDense.wo")
    decoder = (f"decoder.block.{n}", cross, f"{cross}.o", "layer.2.DenseReluDense.wo")
    return [
        Layer(f"encoder.{n}", "self_attention", *encoder),
        Layer(f"decoder.{n}", "cross_attention", *decoder),
    ]


def head_of(model: Any, z: Tensor) -> Tensor:
    """A view of one head's columns."""
    return z.unflatten(-1, (model.config.num_attention_heads, -1))[0, :, HEAD]


def watch(model: Any, layer: Layer, seen: dict[str, Tensor]) -> list[Any]:
    def hook(path: str, name: str, pick: Any) -> Any:
        module = model.get_submodule(f"{layer.block}.{path}".rstrip("."))
        return module.register_forward_hook(
            lambda _, given, made: seen.update({f"{layer.name}.{name}": pick(given[0], made)})
        )

    head = f"{layer.attention_name}.head.{HEAD}"
    return [
        hook("", "self_attention.before", lambda x, _: x[0]),
        hook("", "feed_forward.after", lambda _, y: (y[0] if isinstance(y, tuple) else y)[0]),
        hook(layer.attention, f"{head}.weights", lambda _, y: y[-1][0, HEAD]),
        hook(layer.w_o, f"{head}.output", lambda z, _: head_of(model, z)),
        hook(layer.contract, "feed_forward.contract.input", lambda x, _: x[0]),
    ]


def knock_out(model: Any, layer: Layer) -> None:
    def silence(_: Any, given: tuple[Tensor]) -> Tensor:
        z = given[0].clone()
        head_of(model, z).zero_()
        return z

    model.get_submodule(f"{layer.block}.{layer.w_o}").register_forward_pre_hook(silence)


def inputs_for(config: Any, ids: Tensor) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """What transformers is given, and the same as the source and target of our Model::logits."""
    if config.model_type == "bert":
        return {"input_ids": ids}, {"source": ids, "target": ids}
    if config.model_type == "gpt2":
        start = torch.tensor([[config.bos_token_id]])
        return {"input_ids": torch.cat([start, ids[:, :-1]], dim=1)}, {"target": ids}
    target = ids[:, 2:7]  # of another length, so that cross-attention's weights are not square
    return {"input_ids": ids, "labels": target}, {"source": ids, "target": target}


def record(folder: Path, text: str) -> dict[str, Tensor]:
    config = transformers.AutoConfig.from_pretrained(folder)
    model = CLASSES[config.model_type].from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    )
    ids = torch.tensor([transformers.AutoTokenizer.from_pretrained(folder)(text).input_ids])
    given, seen = inputs_for(config, ids)
    layers = layers_of(config)
    hooks = [hook for layer in layers for hook in watch(model, layer, seen)]
    model(**given, output_attentions=True)
    for hook in hooks:
        hook.remove()

    first = layers[0]
    knock_out(model, first)
    seen[f"without {first.name}.{first.attention_name}.head.{HEAD}"] = model(**given).logits[0]
    return {name: matrix.float().contiguous().clone() for name, matrix in seen.items()}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--real", type=Path)
    parser.add_argument("models", nargs="*", type=Path)
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_grad_enabled(False)
    if options.real:
        options.real.mkdir(parents=True, exist_ok=True)
        for folder in options.models:
            name = folder.parents[1].name if folder.parent.name == "snapshots" else folder.name
            file = options.real / f"{name}.safetensors"
            save_file(record(folder, SENTENCE), file, {"folder": str(folder.resolve())})
        return
    for name in TINY:
        seen, file = record(TINY_FOLDER / name, "A dog is running."), FOLDER / f"{name}.safetensors"
        if options.check:
            torch.testing.assert_close(seen, load_file(file), rtol=0, atol=1e-4)
        else:
            FOLDER.mkdir(exist_ok=True)
            save_file(seen, file)


if __name__ == "__main__":
    main()
