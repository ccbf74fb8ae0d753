#include "24-family/captions.hpp"

#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::ch24 {
namespace {

std::vector<Ids> encoded(const Lines& lines, const Tokenizer& tokenizer, const char* part) {
    std::vector<Ids> sentences;
    for (const std::string& line : lines) {
        const Ids ids = with_end(tokenizer.encode(line));
        if (ids.size() > 1 && ids.size() <= max_length) {
            sentences.push_back(ids);
        }
    }
    require(!sentences.empty(), "the {} text has no line of 1 to {} tokens", part, max_length - 1);
    return sentences;
}

}  // namespace

Captions captions_of(const example::Splits& splits) {
    const auto tokenizer = learn_tokenizer(TokenizerKind::words, splits.train.target, most_tokens);
    Captions captions{.tokenizer = tokenizer,
                      .train = encoded(splits.train.target, *tokenizer, "training"),
                      .valid = encoded(splits.valid.target, *tokenizer, "validation"),
                      .test = encoded(splits.test.target, *tokenizer, "test")};
    for (const Ids& caption : captions.train) {
        captions.train_tokens += caption.size();
    }
    return captions;
}

}  // namespace clearhead::ch24
