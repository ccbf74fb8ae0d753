#!/usr/bin/env bash
# Runs a command under Linux's perf, and sums its time into a few groups by the functions' names.
#
#     chapters/26-speed/profile.sh build/bin/ch26 --steps 10
set -euo pipefail

[[ $# -gt 0 ]] || { echo "error: name a command to profile" >&2; exit 2; }
command -v perf >/dev/null || { echo "error: perf is not installed" >&2; exit 1; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

perf record --quiet --no-buildid-cache --event cpu-clock:u --freq 2000 \
    --output "$scratch/samples" -- "$@" >/dev/null

printf '\n== Profile ==\n\n  %-34s %9s\n' "work" "% of time"
perf report --input "$scratch/samples" --stdio --quiet --sort dso,symbol | awk '
    function group() {
        if (/gemm_(small_)?kernel|multiply_tile/) return "products: multiplying"
        if (/blas|pack<|vector_gemm/)    return "products: arranging operands"
        if (/softmax|entropy|_target/)   return "softmax and loss"
        if (/layer_norm|standardise/)    return "layer norm"
        if (/row_(sum|dot|max)/)         return "sums and maxima of rows"
        if (/[Dd]ropout/)                return "dropout"
        if (/Adam|clip_/)                return "Adam and clipping"
        if (/libc\.so/)                  return "copying, zeroing and allocating"
        return "everything else"
    }
    /%/ { share[group()] += $1 }
    END { for (name in share) printf "%.1f\t%s\n", share[name], name }
' | sort -rn | awk -F '\t' '{ printf "  %-34s %9s\n", $2, $1 }'
