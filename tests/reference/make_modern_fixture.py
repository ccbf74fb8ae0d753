"""Record PyTorch's values and gradients of chapter 28's operations, for tests/chapters/ch28.cpp.

python3 tests/reference/make_modern_fixture.py           write the fixture
python3 tests/reference/make_modern_fixture.py --check   compare it with a fresh run
"""

import sys
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

FILE = Path(__file__).with_name("modern_block.safetensors")


def swiglu(both: Tensor) -> Tensor:
    gate, value = both.chunk(2, dim=1)
    return functional.silu(gate) * value


def grouped(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    """Six heads of queries and two of keys and values, under the causal mask."""
    heads = [x.unflatten(1, (count, -1)).transpose(0, 1) for x, count in ((q, 6), (k, 2), (v, 2))]
    z = functional.scaled_dot_product_attention(*heads, is_causal=True, enable_gqa=True)
    return z.transpose(0, 1).flatten(1)


Cases = dict[str, tuple[Callable[..., Tensor], list[tuple[int, int]]]]
CASES: Cases = {
    "rms_norm": (lambda x, gain: functional.rms_norm(x, [5], gain[0], 0.01), [(3, 5), (1, 5)]),
    "gelu": (functional.gelu, [(3, 5)]),
    "gelu_tanh": (lambda x: functional.gelu(x, approximate="tanh"), [(3, 5)]),
    "swiglu": (swiglu, [(3, 8)]),
    "grouped": (grouped, [(4, 12), (4, 4), (4, 6)]),
}


def record(cases: Cases) -> dict[str, Tensor]:
    torch.manual_seed(1)
    torch.set_default_dtype(torch.float64)
    found = {}
    for name, (operation, shapes) in cases.items():
        inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
        y = operation(*inputs)
        dy = torch.randn(y.shape)
        found |= {f"{name}.y": y, f"{name}.dy": dy}
        for i, dx in enumerate(torch.autograd.grad(y, inputs, dy)):
            found |= {f"{name}.x{i}": inputs[i], f"{name}.dx{i}": dx}
    return {name: matrix.detach().float().contiguous() for name, matrix in found.items()}


if __name__ == "__main__":
    if "--check" in sys.argv:
        torch.testing.assert_close(record(CASES), load_file(FILE))
    else:
        save_file(record(CASES), FILE)
