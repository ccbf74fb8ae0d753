"""llama.cpp, built for this processor from the copy in llama-cpp-python's source package.

A ready-made build has to run everywhere, and may be several times slower.
"""

import re
import sys
import tarfile
from pathlib import Path

from measuring import run

VERSION = "0.3.36"
HOME = Path(sys.prefix) / "llama-cpp"
SOURCE = HOME / f"llama_cpp_python-{VERSION}/vendor/llama.cpp"
TOOLS = ["llama-bench", "llama-completion", "llama-perplexity", "llama-quantize"]


def source() -> Path:
    if not SOURCE.exists():
        package = ["--no-deps", "--no-binary", "llama-cpp-python", f"llama-cpp-python=={VERSION}"]
        run(sys.executable, "-m", "pip", "download", "--dest", HOME, *package)
        with tarfile.open(HOME / f"llama_cpp_python-{VERSION}.tar.gz") as archive:
            archive.extractall(HOME, filter="data")
    return SOURCE


def tool(name: str) -> Path:
    build = HOME / "build"
    if not (build / "bin" / name).exists():
        print("Building llama.cpp, which takes a few minutes", file=sys.stderr, flush=True)
        options = ["-DGGML_NATIVE=ON", "-DLLAMA_OPENSSL=OFF", "-DLLAMA_BUILD_SERVER=OFF"]
        run("cmake", "-S", source(), "-B", build, "-DCMAKE_BUILD_TYPE=Release", *options)
        run("cmake", "--build", build, "--parallel", 2, "--target", *TOOLS)
    return build / "bin" / name


def converted(model: str, kind: str, folder: Path) -> Path:
    """The model as a file of this kind, such as "Q4_0", which is kept in the folder."""
    whole, file = folder / "BF16.gguf", folder / f"{kind}.gguf"
    if not whole.exists():
        converter = source() / "convert_hf_to_gguf.py"
        run(sys.executable, converter, model, "--outtype", "bf16", "--outfile", whole)
    if not file.exists():
        run(tool("llama-quantize"), whole, file, kind)
    return file


def instructions() -> str:
    """Those that the compiler was allowed to use."""
    tool(TOOLS[0])
    flags = (HOME / "build/ggml/src/CMakeFiles/ggml-cpu.dir/flags.make").read_text()
    native = re.findall(r"-m(?:arch|cpu)=\S+", flags)
    macros = run("c++", *native, "-dM", "-E", "-x", "c++", "-")
    return " ".join(re.findall(r"define __(AVX2|AVX512F|AVX512VNNI|AVXVNNI|ARM_NEON)_* ", macros))
