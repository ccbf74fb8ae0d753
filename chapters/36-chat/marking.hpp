/// @file
/// How well a model answers, and whether it stops.
#pragma once

#include "clearhead/formats/dialogues.hpp"
#include "clearhead/models/any_model.hpp"

namespace clearhead::ch36 {

/// Over some dialogues that the model has not learned.
struct Marks {
    double loss = 0;   ///< Per token of the answers.
    double p_end = 0;  ///< The closing token's mean probability, where it is due.
    double stops = 0;  ///< The share of sampled answers that end within the limit.
    double exact = 0;  ///< The share of greedy answers that are the dialogue's own.
};

/// Sampling is at a temperature of 1. No answer has over `limit` tokens.
Marks marks_of(const TextModel& model, const Dialogues& dialogues, Size limit, Size threads);

/// Prints a table of the models' marks.
void show_marks(const std::string& title, const std::vector<std::pair<std::string, Marks>>& models,
                const Dialogues& dialogues);

}  // namespace clearhead::ch36
