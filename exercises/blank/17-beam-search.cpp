// Chapter 17: write it yourself. Put your code in place of each fail(...) line, and then
//     ./run exercise 17
// What you write stands in for its namesake in src/clearhead/decode/beam.cpp, and may use all else
// that is there. The headers that hints name are under src/clearhead. To start again, delete this
// file.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "clearhead/decode/beam.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

double Hypothesis::score(double length_penalty) const {
    // Exercise length-penalty. beam.hpp has the formula, in which `length_penalty` is α and the
    // length counts all `tokens`.
    fail("exercise length-penalty is not started");
}

namespace {

/// The `count` likeliest ways to add a token to one of the beam's hypotheses, the likeliest first.
std::vector<Candidate> best_candidates(const Beam& beam, const Matrix& log_p, Size count) {
    // Exercise beam. The next token's log-probabilities for beam.growing[h] are in row
    // beam.first_row + h of log_p. A Candidate holds h, the token, and the log-probability of the
    // whole longer hypothesis. Leave out those of −∞, so that there may be fewer than `count`, or
    // none. Sorting them all is fast enough.
    fail("exercise beam is not started");
}

/// Grows the beam by one token, and appends to `next` what the predictor must be asked about.
void advance(Beam& beam, const Matrix& log_p, Size width, Size limit, TokenId end,
             std::vector<Extension>& next) {
    // Exercise beam. Finished hypotheses keep their places in the beam's width, and the best
    // candidates take the rest. One that ends in `end`, or has `limit` tokens, joins beam.finished.
    // Each of the others joins the new beam.growing, and adds an Extension to `next`, whose parent
    // is a row of log_p. `next` is shared by all sentences, and its order is that of the next
    // log_p: set beam.first_row.
    fail("exercise beam is not started");
}

}  // namespace

}  // namespace clearhead
