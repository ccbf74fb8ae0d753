"""Times a peer's greedy continuation of one prompt with GPT-2, in single precision, loading aside.

A peer that needs the model in a format of its own keeps that copy in the given folder.
"""

import argparse
import sys
import time
from argparse import Namespace
from pathlib import Path

import ctranslate2
import gguf
import native_llama
import torch
from measuring import number, run_apart
from transformers import AutoModelForCausalLM, AutoTokenizer


def with_transformers(args: Namespace) -> tuple[str, float]:
    torch.set_num_threads(args.threads)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)
    prompt = tokenizer(args.prompt, return_tensors="pt")
    model.generate(**prompt, max_new_tokens=1)  # which brings the weights into memory
    start = time.perf_counter()
    with torch.inference_mode():
        ids = model.generate(**prompt, max_new_tokens=args.tokens, do_sample=False, use_cache=True)
    seconds = time.perf_counter() - start
    return tokenizer.decode(ids[0, prompt.input_ids.shape[1] :]), seconds


def with_ctranslate2(args: Namespace) -> tuple[str, float]:
    folder = str(args.folder / "ct2")
    if not ctranslate2.contains_model(folder):
        ctranslate2.converters.TransformersConverter(args.model).convert(folder)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    generator = ctranslate2.Generator(folder, compute_type="float32", intra_threads=args.threads)
    prompt = tokenizer.tokenize(args.prompt)
    start = time.perf_counter()
    [result] = generator.generate_batch(
        [prompt], max_length=args.tokens, include_prompt_in_result=False
    )
    seconds = time.perf_counter() - start
    return tokenizer.decode(result.sequences_ids[0]), seconds


def write_gguf(source: str, file: Path) -> None:
    model = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    config = model.config
    writer = gguf.GGUFWriter(file, "gpt2")
    writer.add_block_count(config.n_layer)
    writer.add_context_length(config.n_positions)
    writer.add_embedding_length(config.n_embd)
    writer.add_feed_forward_length(4 * config.n_embd)
    writer.add_head_count(config.n_head)
    writer.add_layer_norm_eps(config.layer_norm_epsilon)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    tokenizer = AutoTokenizer.from_pretrained(source)
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(range(config.vocab_size))))
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config.n_layer)
    for name, weight in model.named_parameters():
        numbers = (weight.t() if ".h." in name else weight).detach().contiguous().numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), numbers)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def with_llama_cpp(args: Namespace) -> tuple[str, float]:
    file = args.folder / "gpt2.gguf"
    if not file.exists():
        write_gguf(args.model, file)
    text, report = run_apart(
        native_llama.tool("llama-completion"),
        *("--model", file, "--prompt", args.prompt, "--predict", args.tokens),
        *("--threads", args.threads, "--temp", 0, "--no-display-prompt", "--no-conversation"),
        *("--cache-type-k", "f32", "--cache-type-v", "f32"),
    )
    return text, number(r"total time = +([\d.]+) ms", report) / 1000


def main() -> None:
    peers = {
        "transformers": with_transformers,
        "CTranslate2": with_ctranslate2,
        "llama.cpp": with_llama_cpp,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("prompt")
    parser.add_argument("--tokens", type=int, default=128)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    text, seconds = peers[args.peer](args)
    print(text)
    print(f"wrote {args.tokens} tokens in {seconds:.3f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
