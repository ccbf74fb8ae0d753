/// @file
/// Teaching a language model to answer.
#pragma once

#include "clearhead/formats/dialogues.hpp"
#include "clearhead/runs/lesson.hpp"

namespace clearhead {

/// Records to learn from, and to be checked on.
struct DialogueSplit {
    Dialogues train;       ///< Gives the gradients.
    Dialogues valid = {};  ///< Never does.
};

/// Holds out a tenth of the first questions, and at most 200, with all records that ask them.
DialogueSplit hold_out(const Dialogues& dialogues);

/// Gives a model that has no chat layout the one of its published template, or else a new one.
void prepare_for_chat(TextModel& model, const ModelFolder* origin);

/// Leaves out the dialogues that have over `limit` tokens with either answer, and says so.
void skip_long(DialogueSplit& dialogues, const TextModel& model, Size limit,
               const Lesson::Say& say);

/// The dialogue with one of its answers, of which only the last turn is learned.
Transcript last_answer(const Dialogue& dialogue, const std::string& answer, const TextModel& model);

/// The loss is the masked_loss(), and the validation loss is always that of the answers alone.
std::shared_ptr<Lesson> chat_lesson(DialogueSplit dialogues);

}  // namespace clearhead
