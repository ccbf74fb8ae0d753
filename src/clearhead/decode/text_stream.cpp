#include "clearhead/decode/text_stream.hpp"

#include <utility>

#include "clearhead/text/unicode.hpp"

namespace clearhead {

void TextStream::add(TokenId token) {
    written.tokens.push_back(token);
    waiting_ += tokenizer_.spelling(token);
    if (std::exchange(skip_space_, false) && waiting_.starts_with(' ')) {
        waiting_.erase(0, 1);
    }
    const Size ready = whole_characters(waiting_);
    const std::string text = repair_utf8(waiting_.substr(0, ready));
    waiting_.erase(0, ready);
    written.text += text;
    if (show_) {
        show_(text);
    }
}

}  // namespace clearhead
