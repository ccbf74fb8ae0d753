#include "clearhead/decode/chat.hpp"

#include <algorithm>

#include "clearhead/decode/groups.hpp"
#include "clearhead/platform/products.hpp"

namespace clearhead {

Chat::Chat(const TextModel& model, ChatSettings settings)
    : model_(model),
      network_(model.single_stack()),
      layout_(model.chat.value_or(ChatLayout{})),
      settings_(std::move(settings)),
      random_(mix(settings_.seed, "generate")),
      cache_(network_.config().max_length, 1) {
    model.require_token_head();
    require(model.chat.has_value(), "this model was not trained to chat");
    require_valid(settings_.sampling);
    layout_.system = settings_.system.value_or(layout_.system);
    const Size empty = prompt_for({{"user", ""}}).size();
    require(empty < network_.config().max_length,
            "with the system prompt, an empty message makes {} tokens, and this model takes at "
            "most {}",
            empty, network_.config().max_length);
}

Generated Chat::answer(const std::string& message) {
    const UsingProducts products({.threads = settings_.threads});
    const Size limit = std::min(settings_.tokens, room_after(message));
    conversation_.push_back({"user", message});
    TextStream stream(model_.reader(), settings_.show, false);
    Generated& answer = stream.written;
    Ids context = fitted_context({});
    while (answer.tokens.size() < limit && !is_stopped()) {
        if (context.size() > network_.config().max_length) {
            context = fitted_context(answer.tokens);
        }
        const Matrix p = sampling_probabilities(next_logits(context), settings_.sampling);
        if (rows(p) == 0) {
            break;  // it was stopped while it read
        }
        const TokenId token = token_at(row(p, 0), random_.uniform());
        answer.ended = network_.special_ids().is_end(token);
        if (answer.ended) {
            break;
        }
        stream.add(token);
        context.push_back(token);
    }
    conversation_.push_back({"assistant", answer.text});
    return answer;
}

Ids Chat::prompt_for(const Conversation& conversation) const {
    return chat_prompt(conversation, layout_, model_.reader());
}

/// How many tokens can be written if all earlier exchanges are dropped.
Size Chat::room_after(const std::string& message) const {
    const Size needed = prompt_for({{"user", message}}).size();
    const Size most = network_.config().max_length;
    require(needed <= most, "the message makes {} tokens, and this model takes at most {}", needed,
            most);
    return most - needed + 1;  // the last token is written, but not read
}

/// The prompt and the answer so far, without as many of the oldest exchanges as do not fit.
Ids Chat::fitted_context(const Ids& answer) {
    Ids context = prompt_for(conversation_);
    Size dropped = 0;
    for (; context.size() + answer.size() > network_.config().max_length; ++dropped) {
        conversation_.erase(conversation_.begin(), conversation_.begin() + 2);
        context = prompt_for(conversation_);
    }
    if (dropped > 0 && settings_.notice) {
        settings_.notice(dropped);
    }
    context.insert(context.end(), answer.begin(), answer.end());
    return context;
}

/// Keeps the part of the cache that agrees with the context, and reads the rest. Returns one row,
/// or none if it is stopped first.
Matrix Chat::next_logits(const Ids& context) {
    constexpr Size tokens_at_once = 256;
    const Size same = std::ranges::mismatch(cached_, context).in1 - cached_.begin();
    cached_.resize(std::min(same, context.size() - 1));
    cache_.cut_back(cached_.size());
    while (!is_stopped()) {
        const Size count = std::min(context.size() - cached_.size(), tokens_at_once);
        const Ids unread = items_in(context, {cached_.size(), count});
        cache_.advance({0}, unread);
        const Tensor states = network_.stack.states(unread, cache_.scope());
        cached_.insert(cached_.end(), unread.begin(), unread.end());
        tokens_read_ += count;
        if (cached_.size() == context.size()) {
            return network_.stack.outputs(last_rows(states, unread)).release();
        }
    }
    return zeros(0, 0);
}

}  // namespace clearhead
