#include "clearhead/decode/beam.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

/// The search for one sentence.
struct Beam {
    Size first_row;  // of its growing hypotheses, in the logits
    std::vector<Hypothesis> growing;
    std::vector<Hypothesis> finished;
};

struct Candidate {
    Size hypothesis;
    TokenId token;
    double log_probability;
};

/// The `count` likeliest ways to add a token to one of the beam's hypotheses, the likeliest first.
std::vector<Candidate> best_candidates(const Beam& beam, const Matrix& log_p, Size count) {
    constexpr Size stretch = 256;
    std::vector<Candidate> best;
    double to_beat = -std::numeric_limits<double>::infinity();
    const auto enter = [&](const Candidate& newcomer) {
        best.insert(std::ranges::upper_bound(best, newcomer.log_probability, std::greater<>(),
                                             &Candidate::log_probability),
                    newcomer);
        if (best.size() >= count) {
            best.resize(count);
            to_beat = best.back().log_probability;
        }
    };
    for (Size h = 0; h < beam.growing.size(); ++h) {
        const Real* next = row(log_p, beam.first_row + h).data();
        const double so_far = beam.growing[h].log_probability;
        for (TokenId first = 0; first < columns(log_p); first += stretch) {
            const Size tokens = std::min(stretch, columns(log_p) - first);
            if (so_far + row_max(detail::view(next + first, tokens)) <= to_beat) {
                continue;  // not even the best of these tokens would make the list
            }
            for (TokenId token = first; token < first + tokens; ++token) {
                if (so_far + next[token] > to_beat) {
                    enter({h, token, so_far + next[token]});
                }
            }
        }
    }
    return best;
}

/// Some published models have several end tokens. The first then stands for the likeliest of them.
Matrix with_one_end(Matrix log_p, const SpecialIds& special) {
    for (const TokenId other : special.other_ends) {
        for (Size i = 0; std::max(other, special.end) < columns(log_p) && i < rows(log_p); ++i) {
            const Real theirs = std::exchange(log_p(i, other), -INFINITY);
            log_p(i, special.end) = std::max(theirs, log_p(i, special.end));
        }
    }
    return log_p;
}

/// Grows the beam by one token, and appends to `next` what the predictor must be asked about.
void advance(Beam& beam, const Matrix& log_p, Size width, Size limit, TokenId end,
             std::vector<Extension>& next) {
    std::vector<Hypothesis> growing;
    const Size first_row = next.size();
    for (const Candidate& chosen : best_candidates(beam, log_p, width - beam.finished.size())) {
        Hypothesis longer{beam.growing[chosen.hypothesis].tokens, chosen.log_probability};
        longer.tokens.push_back(chosen.token);
        if (chosen.token == end || longer.tokens.size() >= limit) {
            beam.finished.push_back(std::move(longer));  // it keeps its place, and stops growing
        } else {
            next.push_back({beam.first_row + chosen.hypothesis, chosen.token});
            growing.push_back(std::move(longer));
        }
    }
    beam.first_row = first_row;
    beam.growing = std::move(growing);
}

}  // namespace

double Hypothesis::score(double length_penalty) const {
    return log_probability / std::pow(static_cast<double>(tokens.size()), length_penalty);
}

std::vector<std::vector<Hypothesis>> beam_search(Predictor& predictor,
                                                 const std::vector<Size>& limits,
                                                 const BeamSettings& settings) {
    require_valid(settings);
    std::vector<Beam> beams;
    for (Size s = 0; s < limits.size(); ++s) {
        beams.push_back({.first_row = s, .growing = {Hypothesis{}}, .finished = {}});
    }
    const SpecialIds special = predictor.special_ids();
    for (auto next = starts(limits.size(), special.start); !next.empty();) {
        const Matrix log_p = with_one_end(log_softmax_rows(predictor.extend(next)), special);
        next.clear();
        for (Size s = 0; s < beams.size(); ++s) {
            advance(beams[s], log_p, settings.width, limits[s], special.end, next);
        }
    }

    std::vector<std::vector<Hypothesis>> results;
    for (Beam& beam : beams) {
        require(!beam.finished.empty(), "the model's predictions are not numbers");
        std::ranges::stable_sort(beam.finished, std::greater<>(), [&](const Hypothesis& h) {
            return h.score(settings.length_penalty);
        });
        results.push_back(std::move(beam.finished));
    }
    return results;
}

void require_valid(const BeamSettings& settings) {
    require(settings.width >= 1 && settings.width <= beam_limit,
            "the beam must be from 1 to {} wide, not {}", beam_limit, settings.width);
    require(settings.length_penalty >= 0 && settings.length_penalty <= 10,
            "the length penalty must be from 0 to 10, not {}", settings.length_penalty);
}

}  // namespace clearhead
