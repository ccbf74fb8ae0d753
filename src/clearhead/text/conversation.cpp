#include "clearhead/text/conversation.hpp"

#include <algorithm>

namespace clearhead {

void Transcript::add(const Ids& tokens, bool are_learned) {
    ids.insert(ids.end(), tokens.begin(), tokens.end());
    learned.resize(ids.size(), are_learned);
}

namespace {

std::string trimmed_of(const char* characters, const std::string& text) {
    const Size first = text.find_first_not_of(characters);
    return first == text.npos ? ""
                              : text.substr(first, text.find_last_not_of(characters) + 1 - first);
}

/// A model that thinks aloud is not shown its earlier working again.
std::string with_working(const std::string& answer, bool is_newest) {
    const std::string close = "</think>";
    const Size end = answer.rfind(close);
    std::string result = end == answer.npos ? answer : answer.substr(end + close.size());
    result.erase(0, end == answer.npos && !is_newest ? 0 : result.find_first_not_of('\n'));
    std::string working = answer.substr(0, end == answer.npos ? 0 : answer.find(close));
    working.erase(0, working.rfind("<think>") == working.npos
                         ? 0
                         : working.rfind("<think>") + close.size() - 1);
    return is_newest ? fmt::format("<think>\n{}\n</think>\n\n{}", trimmed_of("\n", working), result)
                     : result;
}

/// With any system prompt of the layout's own, and with each text as the layout wants it.
Conversation completed(Conversation turns, const ChatLayout& layout) {
    for (Message& turn : turns) {
        turn.text = layout.trims ? trimmed_of(" \t\r\n", turn.text) : turn.text;
        if (layout.thinks && turn.role == "assistant") {
            turn.text = with_working(turn.text, &turn == &turns.back());
        }
    }
    if (!turns.empty() && turns[0].role == "system") {
        turns[0].text.insert(0, layout.preamble);
    } else if (!layout.system.empty() || !layout.preamble.empty()) {
        turns.insert(turns.begin(), {"system", layout.preamble + layout.system});
    }
    return turns;
}

/// All of a turn that lies between `open` and `close`.
Ids inside_of(const Message& turn, const ChatLayout& layout, const Tokenizer& tokenizer) {
    if (layout.after_role.empty()) {
        return tokenizer.encode(turn.role + layout.gap + turn.text);
    }
    Transcript parts;
    for (const Ids& part : {tokenizer.encode(turn.role), layout.after_role,
                            tokenizer.encode(layout.gap + turn.text)}) {
        parts.add(part, false);
    }
    return parts.ids;
}

}  // namespace

Transcript lay_out(const Conversation& conversation, const ChatLayout& layout,
                   const Tokenizer& tokenizer) {
    Transcript transcript;
    transcript.add(layout.before, false);
    for (const Message& message : completed(conversation, layout)) {
        const bool is_answer = message.role == "assistant";
        const Ids heading = inside_of({message.role, ""}, layout, tokenizer);
        const Ids turn = inside_of(message, layout, tokenizer);
        const auto words = std::ranges::mismatch(turn, heading).in1;  // where the heading ends
        transcript.add({layout.open}, false);
        transcript.add(Ids(turn.begin(), words), false);
        transcript.add(Ids(words, turn.end()), is_answer);
        transcript.add({layout.close}, is_answer);
        transcript.add(tokenizer.encode(layout.ending), false);
    }
    return transcript;
}

Ids chat_prompt(const Conversation& conversation, const ChatLayout& layout,
                const Tokenizer& tokenizer) {
    Transcript prompt = lay_out(conversation, layout, tokenizer);
    prompt.add({layout.open}, false);
    prompt.add(inside_of({"assistant", ""}, layout, tokenizer), false);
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
