/// @file
/// Conversations and preferences, in the forms that data sets give them.
#pragma once

#include "clearhead/formats/pairs.hpp"
#include "clearhead/text/conversation.hpp"

namespace clearhead {

/// One record of such a file.
struct Dialogue {
    Conversation messages;      ///< It ends with an answer: of two, the chosen one.
    std::string rejected = {};  ///< In a file of preferences, the worse last answer.
    std::string place = {};     ///< As "FILE, line 3".
};

using Dialogues = std::vector<Dialogue>;  ///< In the file's order.

/// What each record must have.
enum class Answers { one, chosen_and_rejected };

/// Reads JSON Lines, a JSON list or a table. A record has `messages`; or `instruction`, `input` and
/// `output`; or `prompt` and `completion`; or it is a row of two cells. For preferences, `chosen`
/// and `rejected` take the answer's place. A bad record is an error that gives `name` and its line.
Dialogues split_dialogues(const std::string& text, const std::string& name, Answers answers,
                          const PairsLayout& layout = {});

}  // namespace clearhead
