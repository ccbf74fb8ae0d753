#include "common/input.hpp"

#include "common/example.hpp"
#include "common/numbers.hpp"

namespace clearhead::example {

InputOptions::InputOptions(CommandLine& app, const std::string& default_words)
    : words_{default_words} {
    Option words =
        app.add_option("words", words_, "Your own words, in place of \"" + default_words + "\"");
    app.add_option("--x", numbers_, "Your own X, four numbers a row: \"1 0 2 1; 0 1 1 -1\"")
        .excludes(words);
}

Input InputOptions::read() const {
    if (!numbers_) {
        const Sentence sentence = embed_words(words_);
        return {sentence.words, sentence.x};
    }
    const Matrix x = parse_matrix(*numbers_, "--x");
    require_shape(x, rows(x), d_model, "--x");
    return {numbered("x", rows(x)), Tensor(x)};
}

}  // namespace clearhead::example
