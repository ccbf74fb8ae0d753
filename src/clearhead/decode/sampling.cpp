#include "clearhead/decode/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

#include "clearhead/ops/softmax.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

constexpr Real impossible = -std::numeric_limits<Real>::infinity();

void require_drawable(const Row& s) {
    require(s.size() > 0 &&
                std::none_of(s.data(), s.data() + s.size(), [](Real x) { return std::isnan(x); }) &&
                std::isfinite(row_max(s)),
            "cannot sample from logits that are not numbers, or whose largest is not finite");
}

/// Gives all but the k largest logits the value −∞, which softmax turns into 0.
void keep_largest(Row s, Size k) {
    if (k == 0 || k >= s.size()) {
        return;
    }
    std::vector<Real> kept(s.size(), impossible);
    for (const TokenId token : likeliest(s, k)) {
        kept[token] = s(token);
    }
    std::ranges::copy(kept, s.data());
}

/// s / T, after a shift that softmax ignores. The largest is then 0, however small T is.
void divide_by_temperature(Row s, double temperature) {
    const double largest = row_max(s);
    for (Real& logit : s) {
        logit = static_cast<Real>((logit - largest) / temperature);
    }
}

/// Keeps the fewest probabilities that add up to `share` or more, and scales them to add up to 1.
void keep_nucleus(Row p, double share) {
    if (share == 1) {
        return;
    }
    Real kept = 0;
    for (const TokenId token : likeliest(p, p.size())) {
        p(token) = kept < share ? p(token) : 0;
        kept += p(token);
    }
    p /= kept;
}

}  // namespace

void require_valid(const SamplingSettings& settings) {
    require(std::isfinite(settings.temperature) && settings.temperature >= 0,
            "the temperature must be a finite number, 0 or more, not {}", settings.temperature);
    require(settings.top_p > 0 && settings.top_p <= 1,
            "top-p must be above 0 and at most 1, not {}", settings.top_p);
}

Ids likeliest(Numbers scores, Size count) {
    Ids order(scores.count);
    std::iota(order.begin(), order.end(), TokenId{0});
    const auto cut = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
    const Real* s = scores.first;
    std::partial_sort(order.begin(), cut, order.end(),
                      [&](TokenId a, TokenId b) { return s[a] != s[b] ? s[a] > s[b] : a < b; });
    order.erase(cut, order.end());
    return order;
}

Matrix sampling_probabilities(Matrix logits, const SamplingSettings& settings) {
    require_valid(settings);
    const bool greedy = settings.temperature == 0;  // nothing can be divided by that
    for (Size i = 0; i < rows(logits); ++i) {
        const Row s = row(logits, i);
        require_drawable(s);
        keep_largest(s, greedy ? 1 : settings.top_k);
        divide_by_temperature(s, greedy ? 1 : settings.temperature);
        softmax(s);
        keep_nucleus(s, settings.top_p);
    }
    return logits;
}

TokenId token_at(const ConstRow& probabilities, double u) {
    TokenId token = 0;
    double reached = 0;
    for (TokenId next = 0; next < probabilities.size() && reached <= u; ++next) {
        if (probabilities(next) > 0) {  // if rounding leaves the sum short of u, the last one wins
            token = next;
            reached += probabilities(next);
        }
    }
    return token;
}

std::vector<Ids> sample(Predictor& predictor, const std::vector<Size>& limits,
                        const SamplingSettings& settings, std::vector<Random> randoms,
                        const std::function<void(TokenId)>& show) {
    std::vector<Ids> outputs(limits.size());
    std::vector<Size> sentences(limits.size());  // which output each row of logits belongs to
    std::iota(sentences.begin(), sentences.end(), Size{0});

    const SpecialIds special = predictor.special_ids();
    for (auto unfinished = starts(limits.size(), special.start); !unfinished.empty();) {
        const Matrix p = sampling_probabilities(predictor.extend(unfinished), settings);
        sentences = inherit(sentences, unfinished);
        unfinished.clear();
        for (Size i = 0; i < sentences.size(); ++i) {
            const Size s = sentences[i];
            const TokenId drawn = token_at(row(p, i), randoms.at(s).uniform());
            outputs[s].push_back(drawn);
            show(drawn);
            if (!special.is_end(drawn) && outputs[s].size() < limits[s]) {
                unfinished.push_back({i, drawn});
            }
        }
    }
    return outputs;
}

std::vector<Ids> sample(Predictor& predictor, const std::vector<Size>& limits,
                        const SamplingSettings& settings, std::uint64_t seed) {
    std::vector<Random> randoms;
    for (Size s = 0; s < limits.size(); ++s) {
        randoms.emplace_back(mix(seed, s));
    }
    return sample(predictor, limits, settings, std::move(randoms), [](TokenId) {});
}

}  // namespace clearhead
