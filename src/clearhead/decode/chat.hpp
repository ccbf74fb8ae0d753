/// @file
/// A conversation with a model, whose history stays in the cache.
#pragma once

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/text_stream.hpp"
#include "clearhead/layers/key_values.hpp"
#include "clearhead/models/any_model.hpp"
#include "clearhead/text/conversation.hpp"

namespace clearhead {

/// How a Chat answers.
struct ChatSettings {
    std::optional<std::string> system = {};  ///< In place of the layout's system prompt.
    Size tokens = 1000;                      ///< The most in one answer.
    SamplingSettings sampling = {};          ///< How each is drawn.
    std::uint64_t seed = 1;                  ///< Decides the draws.
    Size threads = 0;                        ///< That share each large product; 0 for all cores.
    TextStream::Show show = {};              ///< Is given the answer as it is made.
    std::function<bool()> stop = {};         ///< Returning true ends the present answer.
    std::function<void(Size)> notice = {};   ///< Is told how many exchanges have been dropped.
};

/// The model must have a chat layout, and must outlive this object.
class Chat {
  public:
    explicit Chat(const TextModel& model, ChatSettings settings = {});

    /// Adds the message and its answer to the conversation. If the context runs out, the oldest
    /// exchanges go. A message that cannot fit is an error, which changes nothing.
    Generated answer(const std::string& message);

    /// Goes on from these whole exchanges. The cache keeps whatever agrees with them.
    void go_on_from(Conversation conversation) { conversation_ = std::move(conversation); }

    const Conversation& conversation() const { return conversation_; }  ///< What it remembers.
    const Ids& cached() const { return cached_; }      ///< The tokens that are in the cache.
    Size tokens_read() const { return tokens_read_; }  ///< How many the model has run on, in all.

  private:
    Ids prompt_for(const Conversation& conversation) const;
    Size room_after(const std::string& message) const;
    Ids fitted_context(const Ids& answer);
    Matrix next_logits(const Ids& context);
    bool is_stopped() const { return settings_.stop && settings_.stop(); }

    const TextModel& model_;
    const SingleStack& network_;
    ChatLayout layout_;
    ChatSettings settings_;
    Conversation conversation_;
    Random random_;
    KeyValueCache cache_;
    Ids cached_;
    Size tokens_read_ = 0;
};

}  // namespace clearhead
