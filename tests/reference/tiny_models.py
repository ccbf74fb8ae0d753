"""Tiny random models, saved by transformers, with tokenisers learned from our captions.

Between them they have every stored precision, a file in shards, tied and untied outputs, and heads
whose widths do not add up to d_model.
"""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sentencepiece
import tiny_templates as templates
import tokenizers
import torch
import transformers
from published_texts import AWKWARD
from sentencepiece import sentencepiece_model_pb2
from transformers.models.qwen2.tokenization_qwen2 import PRETOKENIZE_REGEX

CAPTIONS = Path(__file__).resolve().parents[2] / "data/captions/val.en"
TEXT = CAPTIONS.read_text().splitlines() + AWKWARD[:10] * 5
CHAT = (
    "{% for message in messages %}{% if loop.first and messages[0]['role'] != 'system' %}"
    "{{ '<|im_start|>system\nBe brief.<|im_end|>\n' }}{% endif %}"
    "{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)


def save(model: Any, tokenizer: Any, folder: Path, dtype: torch.dtype, shard: str = "1GB") -> None:
    """Biases of 0 and gains of 1 would hide a wrong name, so every weight is moved."""
    for weight in model.parameters():
        weight += 0.3 * torch.randn_like(weight)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)
    tokenizer.save_pretrained(folder)
    file = folder / "tokenizer.json"
    file.write_text(json.dumps(json.loads(file.read_text()), separators=(",", ":")) + "\n")


def byte_level(specials: list[str]) -> Any:
    learner = tokenizers.ByteLevelBPETokenizer()
    learner.train_from_iterator(TEXT, vocab_size=340, special_tokens=specials, show_progress=False)
    model = json.loads(learner.to_str())["model"]
    merges = [tuple(merge) for merge in model["merges"]]
    return transformers.GPT2Tokenizer(
        vocab=model["vocab"], merges=merges, extra_special_tokens=specials
    )


def gpt2(folder: Path, _: Path) -> None:
    tokenizer = byte_level(["<|endoftext|>"])
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer),
        n_embd=12,
        n_head=3,
        n_layer=2,
        n_positions=64,
        bos_token_id=0,
        eos_token_id=0,
    )
    save(transformers.GPT2LMHeadModel(config), tokenizer, folder, torch.float32)


def llama(folder: Path, _: Path) -> None:
    tokenizer = byte_level(["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    tokenizer.chat_template = CHAT
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=12,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=6,
        intermediate_size=20,
        num_hidden_layers=2,
        max_position_embeddings=96,
        rope_theta=500.0,
        tie_word_embeddings=False,
    )
    save(transformers.LlamaForCausalLM(config), tokenizer, folder, torch.bfloat16, shard="12KB")


def relative(folder: Path, family: str, tokenizer: Any, template: str, **settings: object) -> None:
    """A relative of Llama in BF16, with 32 features so that its weights fill whole tiles."""
    tokenizer.chat_template = template
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_attention_heads=4,
        num_key_value_heads=2,
        intermediate_size=16,
        num_hidden_layers=2,
        max_position_embeddings=256,
        **settings,
    )
    model = transformers.AutoModelForCausalLM.from_config(config)
    save(model, tokenizer, folder, torch.bfloat16)


def qwen(folder: Path, family: str, template: str, **settings: object) -> None:
    specials = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    model = json.loads(byte_level(specials).backend_tokenizer.to_str())["model"]
    tokenizer = transformers.Qwen2Tokenizer(
        vocab=model["vocab"],
        merges=[tuple(merge) for merge in model["merges"]],
        extra_special_tokens=specials,
    )
    tokenizer.add_tokens(["<think>", "</think>"])
    relative(folder, family, tokenizer, template, eos_token_id=[2, 0], **settings)


def llama_3_tokenizer(
    vocab: dict[str, int], merges: list[tuple[str, ...]], specials: list[str]
) -> Any:
    inner = tokenizers.Tokenizer(tokenizers.models.BPE(vocab, merges, ignore_merges=True))
    pattern = PRETOKENIZE_REGEX.replace(r"|\p{N}|", r"|\p{N}{1,3}|")
    inner.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(
        [
            tokenizers.pre_tokenizers.Split(tokenizers.Regex(pattern), "isolated"),
            tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    inner.decoder = tokenizers.decoders.ByteLevel()
    inner.post_processor = tokenizers.processors.TemplateProcessing(
        single=f"{specials[0]} $A", special_tokens=[(specials[0], vocab[specials[0]])]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, bos_token=specials[0], extra_special_tokens=specials
    )


def llama_3(folder: Path, _: Path) -> None:
    """Its tokeniser makes one token by two merges, and has one that no merge makes."""
    specials = ["<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
    learned = json.loads(byte_level(specials).backend_tokenizer.to_str())["model"]
    vocab = {name: id for name, id in learned["vocab"].items() if id < 340}
    for piece in ("qz", "zx", "qzx", "Ġcapital"):
        vocab[piece] = len(vocab)
    merges = [("q", "zx"), ("z", "x"), ("qz", "x"), ("q", "z"), *map(tuple, learned["merges"])]
    tokenizer = llama_3_tokenizer(vocab, merges, specials)
    rope = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0}
    rope |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
    rope |= {"original_max_position_embeddings": 64}
    ids = {"bos_token_id": 0, "eos_token_id": [3, 2]}
    relative(folder, "llama", tokenizer, templates.LLAMA_3, rope_parameters=rope, **ids)


def granite(folder: Path, _: Path) -> None:
    specials = ["<|endoftext|>", "<|end_of_text|>", "<|start_of_role|>", "<|end_of_role|>"]
    multipliers = {"embedding_multiplier": 3.0, "attention_multiplier": 0.2}
    multipliers |= {"residual_multiplier": 0.22, "logits_scaling": 2.5}
    experts = {"num_local_experts": 5, "num_experts_per_tok": 2, "tie_word_embeddings": True}
    ids = {"bos_token_id": 1, "eos_token_id": 1, "rms_norm_eps": 0.01}
    tokenizer = byte_level(specials)
    relative(folder, "granitemoe", tokenizer, templates.GRANITE, **multipliers, **experts, **ids)


def bert(folder: Path, _: Path) -> None:
    learner = tokenizers.BertWordPieceTokenizer(lowercase=True)
    learner.train_from_iterator(TEXT, vocab_size=260, show_progress=False)
    tokenizer = transformers.BertTokenizer(vocab=learner.get_vocab())
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=12,
        num_attention_heads=2,
        intermediate_size=20,
        num_hidden_layers=2,
        max_position_embeddings=64,
    )
    save(transformers.BertForPreTraining(config), tokenizer, folder, torch.float16)


def unigram(scratch: Path) -> Any:
    rules = {
        "FB01": "66 69",
        "65 301": "E9",
        "A0": "20",
        "200B": "20",
        "FF21": "41",
        "BD": "31 2F 32",
    }
    (scratch / "rules.tsv").write_text("".join(f"{old}\t{new}\n" for old, new in rules.items()))
    learned = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT),
        model_writer=learned,
        vocab_size=200,
        hard_vocab_limit=False,
        normalization_rule_tsv=str(scratch / "rules.tsv"),
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    model = sentencepiece_model_pb2.ModelProto.FromString(learned.getvalue())
    pieces = [(piece.piece, piece.score) for piece in model.pieces]
    pieces += [("<extra_id_1>", 0.0), ("<extra_id_0>", 0.0)]
    return transformers.T5Tokenizer(
        vocab=pieces,
        extra_ids=2,
        _spm_precompiled_charsmap=model.normalizer_spec.precompiled_charsmap,
    )


def t5(folder: Path, scratch: Path, flan: bool = False) -> None:
    tokenizer = unigram(scratch)
    config = transformers.T5Config(
        vocab_size=len(tokenizer) + 3,
        d_model=12,
        num_heads=2,
        d_kv=4,
        d_ff=20,
        num_layers=2,
        num_decoder_layers=1 if flan else 2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=20,
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu" if flan else "relu",
        tie_word_embeddings=not flan,
    )
    model = transformers.T5ForConditionalGeneration(config)
    if flan:
        model.lm_head.weight = torch.nn.Parameter(torch.zeros_like(model.shared.weight))
    save(model, tokenizer, folder, torch.float32)


TINY: dict[str, Callable[[Path, Path], None]] = {
    "gpt2": gpt2,
    "llama": llama,
    "qwen2": lambda folder, _: qwen(folder, "qwen2", templates.QWEN_2),
    "qwen3": lambda folder, _: qwen(
        folder, "qwen3", templates.QWEN_3, head_dim=6, tie_word_embeddings=True
    ),
    "llama-3": llama_3,
    "granite": granite,
    "bert": bert,
    "t5": t5,
    "flan-t5": lambda folder, scratch: t5(folder, scratch, flan=True),
}
