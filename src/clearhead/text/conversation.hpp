/// @file
/// A conversation as one sequence of tokens.
#pragma once

#include <string>
#include <vector>

#include "clearhead/models/chat_layout.hpp"
#include "clearhead/text/batches.hpp"

namespace clearhead {

/// One turn.
struct Message {
    std::string role;  ///< "system", "user" or "assistant".
    std::string text;  ///< Whatever it spells, it never becomes a control token.

    bool operator==(const Message&) const = default;  ///< The same in both.
};

using Conversation = std::vector<Message>;  ///< In the order of speaking.

/// A sequence of tokens, of which only some are to be learned.
struct Transcript {
    Ids ids = {};                    ///< All that the model reads.
    std::vector<bool> learned = {};  ///< Whether each costs loss. The first never does.

    void add(const Ids& tokens, bool are_learned);  ///< Appends tokens.
};

using Transcripts = std::vector<Transcript>;  ///< A batch, or a data set.

/// The assistant's words are learned, and so is the token that closes each of its turns.
Transcript lay_out(const Conversation& conversation, const ChatLayout& layout,
                   const Tokenizer& tokenizer);

/// A prompt: the conversation, and then the opening of the assistant's next turn.
Ids chat_prompt(const Conversation& conversation, const ChatLayout& layout,
                const Tokenizer& tokenizer);

/// The learned tokens as a target and the others as a source, by which batches are counted.
Example example_of(const Transcript& transcript);

}  // namespace clearhead
