#include "clearhead/decode/sliding.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "clearhead/tensor/error.hpp"

namespace clearhead {

SlidingPredictor::SlidingPredictor(const DecoderOnly& model, const Ids& prompt, Size pinned,
                                   Size tokens, Notice notice)
    : model_(model),
      pinned_(pinned),
      tokens_left_(tokens),
      notice_(std::move(notice)),
      texts_{prompt} {
    require(!prompt.empty() && pinned < model.config().max_length,
            "a prompt needs a token, and room after those that are pinned");
}

Matrix SlidingPredictor::extend(const std::vector<Extension>& extensions) {
    tokens_left_ -= std::min<Size>(tokens_left_, 1);
    texts_ = inherit(texts_, extensions);
    for (Size i = 0; cached_ && i < extensions.size(); ++i) {  // the prompt needs no start token
        texts_[i].push_back(extensions[i].token);
    }
    if (texts_.at(0).size() > model_.config().max_length) {
        forget();
    }
    return cached_ ? cached_->extend(extensions) : read_again();
}

/// A prompt loses only what does not fit. Later, we also make room for tokens that are still to
/// come, since reading the context again for each of them would be slow.
void SlidingPredictor::forget() {
    const Size context = model_.config().max_length;
    const Size room = cached_ ? std::min(std::max<Size>(context / 8, 1) - 1, tokens_left_) : 0;
    const Size dropped =
        std::min(texts_[0].size() - context + room, texts_[0].size() - pinned_ - 1);
    for (Ids& text : texts_) {
        const auto first = text.begin() + static_cast<std::ptrdiff_t>(pinned_);
        text.erase(first, first + static_cast<std::ptrdiff_t>(dropped));
    }
    cached_.reset();  // every token has moved, so its keys and values are out of date
    if (notice_) {
        notice_(dropped);
    }
}

Matrix SlidingPredictor::read_again() {
    std::vector<Extension> firsts;
    std::vector<Ids> rests;
    for (const Ids& text : texts_) {
        firsts.push_back({rests.size(), text.front()});
        rests.emplace_back(text.begin() + 1, text.end());
    }
    return cached_.emplace(model_, rests).extend(firsts);
}

}  // namespace clearhead
