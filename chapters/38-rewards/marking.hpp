/// @file
/// How a model does on problems that it has never met.
#pragma once

#include "learning.hpp"

namespace clearhead::ch38 {

/// Shares from 0 to 1.
struct Marks {
    double sampled = 0;        ///< Of answers that are drawn at a temperature of 1, the right ones.
    double greedy = 0;         ///< Of greedy answers, the right ones.
    double best_of_8 = 0;      ///< Of problems, those with a right answer among eight drawn.
    double working = 0;        ///< Of drawn answers, those with six tokens before their result.
    double blank = 0;          ///< Of drawn answers, those with no result.
    std::string example = {};  ///< The first problem, and its greedy answer.
};

/// On this many unseen problems, which are always the same.
Marks marks_of(const DecoderOnly& model, Size count);

}  // namespace clearhead::ch38
