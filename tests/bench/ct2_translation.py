"""Times CTranslate2 on lines of ids, with a model from ct2_conversion.py."""

import argparse
import sys
import time

from ctranslate2 import Translator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--beam", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    sources = [line.split() for line in sys.stdin]

    # It sorts the lines by length. A batch on each thread suits it better than a shared batch,
    # and no other size of batch from 8 to 256 was faster.
    translator = Translator(
        args.model, compute_type="float32", inter_threads=args.threads, intra_threads=1
    )
    start = time.perf_counter()
    results = translator.translate_batch(sources, beam_size=args.beam, max_batch_size=64)
    seconds = time.perf_counter() - start
    for result in results:
        print(*result.hypotheses[0])
    print(f"translated {len(sources)} lines in {seconds:.3f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
