"""Gives CTranslate2 one of our translators, in single precision. Its tokens are our ids."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from ctranslate2.specs import TransformerSpec
from ctranslate2.specs.common_spec import LayerNormSpec, LinearSpec
from ctranslate2.specs.model_spec import LayerSpec
from measuring import BIN, run
from safetensors.numpy import load_file

Weights = dict[str, np.ndarray]


def sinusoids(length: int, width: int) -> np.ndarray:
    """Interleaved, as ours are. CTranslate2's own table has all the sines first."""
    angle = np.arange(length)[:, None] / 10000 ** (np.arange(0, width, 2) / width)
    return np.stack([np.sin(angle), np.cos(angle)], -1).reshape(length, width).astype(np.float32)


def set_linear(spec: LinearSpec, weights: Weights, prefix: str, rows: slice = slice(None)) -> None:
    spec.weight, spec.bias = weights[prefix + "weight"][rows], weights[prefix + "bias"][rows]


def set_norm(spec: LayerNormSpec, weights: Weights, prefix: str) -> None:
    spec.gamma, spec.beta = weights[prefix + "weight"], weights[prefix + "bias"]


def set_layer(layer: LayerSpec, weights: Weights, prefix: str, width: int) -> None:
    set_linear(layer.self_attention.linear[0], weights, prefix + "self_attn.in_proj_")
    set_linear(layer.self_attention.linear[1], weights, prefix + "self_attn.out_proj.")
    set_linear(layer.ffn.linear_0, weights, prefix + "linear1.")
    set_linear(layer.ffn.linear_1, weights, prefix + "linear2.")
    sublayers = [layer.self_attention, layer.ffn]
    if hasattr(layer, "attention"):
        queries, keys_and_values, output = layer.attention.linear
        set_linear(queries, weights, prefix + "multihead_attn.in_proj_", slice(width))
        set_linear(keys_and_values, weights, prefix + "multihead_attn.in_proj_", slice(width, None))
        set_linear(output, weights, prefix + "multihead_attn.out_proj.")
        sublayers.insert(1, layer.attention)
    for count, sublayer in enumerate(sublayers, 1):
        set_norm(sublayer.layer_norm, weights, f"{prefix}norm{count}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("out")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "export.safetensors")
        run(BIN / "clearhead", "export", "--model", args.model, "--out", file)
        weights = load_file(file)
    config = json.loads((args.model / "config.json").read_text())

    layers = (config["encoder_layers"], config["decoder_layers"])
    spec = TransformerSpec.from_config(layers, config["heads"], pre_norm=config["norm"] == "pre")
    spec.encoder.embeddings[0].weight = weights["source_embedding.weight"]
    spec.decoder.embeddings.weight = weights["target_embedding.weight"]
    spec.decoder.projection.weight = weights["generator.weight"]
    if not config["tied"]:
        spec.decoder.projection.bias = weights["generator.bias"]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = sinusoids(config["max_length"], config["d_model"])
        if config["norm"] == "pre":
            set_norm(stack.layer_norm, weights, f"transformer.{name}.norm.")
        for index, layer in enumerate(stack.layer):
            set_layer(layer, weights, f"transformer.{name}.layers.{index}.", config["d_model"])

    tokens = [str(token) for token in range(config["vocabulary"])]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.unk_token, spec.config.bos_token, spec.config.eos_token = "1", "2", "3"
    spec.config.decoder_start_token = spec.config.bos_token
    spec.validate()
    spec.optimize()
    spec.save(args.out)


if __name__ == "__main__":
    main()
