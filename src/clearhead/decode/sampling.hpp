/// @file
/// Sampling: draw each token by chance, in proportion to its probability.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "clearhead/decode/predictor.hpp"

namespace clearhead {

/// How the model's prediction is reshaped before the draw. The defaults leave it as it is.
struct SamplingSettings {
    double temperature = 1;  ///< Divides the logits. Below 1 is more cautious, and 0 is greedy.
    Size top_k = 0;          ///< Only this many tokens may be drawn; 0 for all. 1 is greedy.
    double top_p = 1;  ///< And of those, only the likeliest that have this probability together.
};

/// Refuses a temperature that is negative or not finite, and a top-p that is no probability.
void require_valid(const SamplingSettings& settings);

/// The `count` tokens with the largest scores, best first. Of equal ones, the lower id comes first.
Ids likeliest(Numbers scores, Size count);

/// Each row's chances of being drawn: softmax(logits / temperature) over its top_k largest logits,
/// and 0 elsewhere. Of equal logits, the one with the lower id counts as larger. Then top_p thins
/// them out further.
Matrix sampling_probabilities(Matrix logits, const SamplingSettings& settings = {});

/// Lays the probabilities end to end from 0 to 1, and returns the token on whose stretch `u` lies.
TokenId token_at(const ConstRow& probabilities, double u);

/// One sampled output for each of the predictor's sentences, which stops as in greedy_search().
/// Output s is drawn with `randoms[s]`, and `show` is given each token as it comes.
std::vector<Ids> sample(Predictor& predictor, const std::vector<Size>& limits,
                        const SamplingSettings& settings, std::vector<Random> randoms,
                        const std::function<void(TokenId)>& show);

/// The same with random numbers that follow from `seed` and s.
std::vector<Ids> sample(Predictor& predictor, const std::vector<Size>& limits,
                        const SamplingSettings& settings, std::uint64_t seed);

}  // namespace clearhead
