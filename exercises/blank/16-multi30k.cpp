// Chapter 16: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 16
// What you write stands in for its namesake in src/clearhead/text/bleu.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/ranges.h>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/bleu.hpp"
#include "clearhead/text/mteval.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

namespace {

std::map<Words, Size> count_ngrams(const Words& words, Size n) {
    // Exercise ngrams. Return how often each run of n neighbouring words occurs. Words is a vector
    // of strings, and there may be fewer than n.
    fail("exercise ngrams is not started");
}

/// An n-gram earns credit only as often as the reference has it.
void match_ngrams(const Words& hypothesis, const Words& reference, Size n, Tally& tally) {
    // Exercise ngrams. The tally runs over the whole corpus. Add the hypothesis's number of n-grams
    // to its `total`, and the number of them that earn credit to its `matched`.
    fail("exercise ngrams is not started");
}

}  // namespace

}  // namespace clearhead
