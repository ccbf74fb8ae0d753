#include "clearhead/text/conversation.hpp"

#include <algorithm>

namespace clearhead {

void Transcript::add(const Ids& tokens, bool are_learned) {
    ids.insert(ids.end(), tokens.begin(), tokens.end());
    learned.resize(ids.size(), are_learned);
}

Transcript lay_out(Conversation conversation, const ChatLayout& layout,
                   const Tokenizer& tokenizer) {
    if (!layout.system.empty() && (conversation.empty() || conversation[0].role != "system")) {
        conversation.insert(conversation.begin(), {"system", layout.system});
    }
    Transcript transcript;
    for (const auto& [role, text] : conversation) {
        const bool is_answer = role == "assistant";
        const Ids heading = tokenizer.encode(role + "\n");
        const Ids turn = tokenizer.encode(fmt::format("{}\n{}", role, text));
        const auto words = std::ranges::mismatch(turn, heading).in1;  // where the heading ends
        transcript.add({layout.open}, false);
        transcript.add(Ids(turn.begin(), words), false);
        transcript.add(Ids(words, turn.end()), is_answer);
        transcript.add({layout.close}, is_answer);
        transcript.add(tokenizer.encode("\n"), false);
    }
    return transcript;
}

Ids chat_prompt(const Conversation& conversation, const ChatLayout& layout,
                const Tokenizer& tokenizer) {
    Transcript prompt = lay_out(conversation, layout, tokenizer);
    prompt.add({layout.open}, false);
    prompt.add(tokenizer.encode("assistant\n"), false);
    return prompt.ids;
}

Example example_of(const Transcript& transcript) {
    Example example;
    for (Size i = 0; i < transcript.ids.size(); ++i) {
        (transcript.learned[i] ? example.target : example.source).push_back(transcript.ids[i]);
    }
    return example;
}

}  // namespace clearhead
