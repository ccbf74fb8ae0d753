/// @file
/// A language model that is small enough to train in seconds, and a world for it to talk about.
/// A program makes all the text, from model-written patterns.
#pragma once

#include "clearhead/runs/chat_lesson.hpp"
#include "clearhead/runs/run.hpp"
#include "experiment.hpp"

namespace clearhead::example {

/// One thing that is true in that world.
struct Fact {
    std::string question;   ///< "Where does the fox live?"
    std::string statement;  ///< "The fox lives in the hills."
    bool held_out;          ///< Whether no conversation may mention its animal.
};

/// Each animal's colour, home and food.
std::vector<Fact> made_facts();

/// A decoder that has read all the statements many times, and no question.
TextModel small_language_model(const Experiment& experiment);

/// Trains a copy of the model on the lesson, with the recipe's way of learning.
TextModel taught(const TextModel& model, const std::shared_ptr<Lesson>& lesson, Recipe recipe,
                 const Experiment& experiment);

/// The model's answers to these conversations, each with its end token if it stopped in time.
std::vector<Ids> answers_to(const TextModel& model, const std::vector<Conversation>& conversations,
                            double temperature, Size limit);

/// An answer as one line, with "..." after it if it did not stop.
std::string answer_text(const TextModel& model, Ids answer);

}  // namespace clearhead::example
