/// @file
/// The number types that the whole library uses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace clearhead {

#ifdef CLEARHEAD_DOUBLE
using Real = double;  // the gradient tests build the numeric core a second time with this
#else
using Real = float;  ///< Every weight, activation and gradient.
#endif

using Size = std::size_t;          ///< A count or an index.
using TokenId = std::size_t;       ///< A token's place in the vocabulary.
using Ids = std::vector<TokenId>;  ///< A sentence, as the model sees it.

constexpr TokenId pad_id = 0;       ///< Filler, which is never predicted and costs no loss.
constexpr TokenId unknown_id = 1;   ///< A word that the vocabulary lacks.
constexpr TokenId start_id = 2;     ///< The decoder's first input.
constexpr TokenId end_id = 3;       ///< Closes every sentence.
constexpr Size special_tokens = 4;  ///< Ordinary tokens are numbered from here.

/// The ids that mean something to a model itself. The defaults are those of our own tokenisers.
struct SpecialIds {
    TokenId start = start_id;  ///< The decoder's first input.
    TokenId end = end_id;      ///< Closes an output.
    TokenId pad = pad_id;      ///< A target that costs no loss,
    bool has_pad = true;       ///< unless every token is to be learned.
    Ids other_ends = {};       ///< Further tokens that close an output, in some published models.

    /// Whether this token closes an output.
    bool is_end(TokenId id) const { return id == end || std::ranges::count(other_ends, id) > 0; }
};

}  // namespace clearhead
