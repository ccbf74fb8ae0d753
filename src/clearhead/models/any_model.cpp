#include "clearhead/models/any_model.hpp"

namespace clearhead {

const SingleStack& TextModel::single_stack() const {
    const auto* stack = dynamic_cast<const SingleStack*>(&model());
    require(stack != nullptr, "this needs an encoder or a decoder, and the model has both");
    return *stack;
}

void TextModel::require_token_head() const {
    require(labels.empty(), "this model is a classifier and predicts no tokens; use classify");
    require(!headless,
            "this model has no head and predicts no tokens; use embed, or train "
            "--labelled");
}

void TextModel::use_chat_layout(const ChatLayout& layout) {
    auto* decoder = std::get_if<DecoderOnly>(&network);
    require(decoder != nullptr, "only a decoder-only model holds a conversation");
    require(std::max(layout.open, layout.close) < decoder->config().vocabulary,
            "the control tokens {} and {} are not both in the vocabulary", layout.open,
            layout.close);
    decoder->add_end(layout.close);
    chat = layout;
}

}  // namespace clearhead
