/// @file
/// Teaching a chat model which of two answers is the better.
#pragma once

#include "clearhead/runs/chat_lesson.hpp"

namespace clearhead {

/// The loss is the preference_loss(), for each pair. The reference is the model that the run starts
/// from. Its log-probabilities are measured once, and kept in the checkpoint.
std::shared_ptr<Lesson> preference_lesson(DialogueSplit dialogues);

}  // namespace clearhead
