/// @file
/// The task: the last digit of the sum of six digits. A program makes all its text.
#pragma once

#include <string>

#include "clearhead/tensor/random.hpp"
#include "clearhead/text/conversation.hpp"

namespace clearhead::ch38 {

constexpr TokenId zero_id = special_tokens;  ///< The digit d is this plus d.
constexpr TokenId equals_id = zero_id + 10;  ///< Closes a problem.
constexpr TokenId so_id = equals_id + 1;     ///< Stands before the result.
constexpr Size vocabulary = so_id + 1;       ///< How many tokens there are.
constexpr Size longest_answer = 12;          ///< With its end token.

/// Six digits and the equals sign. A tenth of all problems are `unseen`, and kept for testing.
Ids made_problem(Random& random, bool unseen = false);

/// After each of the problem's digits, the last digit of the sum so far. The last is the result.
Ids running_sums(const Ids& problem);

/// The start token, the problem, and the answer, of which only the answer is learned.
Transcript transcript_of(const Ids& problem, const Ids& answer);

/// A solution to read. This share of them show the running sums, and one in twenty is left blank.
Ids made_answer(const Ids& problem, double working_share, Random& random);

/// The digit of an answer that ends with "so", that digit and the end token.
std::optional<TokenId> result_of(const Ids& answer);

std::string text_of(const Ids& tokens);  ///< As "3 5 8 1 9 4 = so 0".

}  // namespace clearhead::ch38
