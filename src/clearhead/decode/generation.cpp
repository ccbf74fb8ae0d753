#include "clearhead/decode/generation.hpp"

#include <algorithm>
#include <utility>

#include "clearhead/decode/beam.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

/// Turns tokens into text as they come.
class Typist {
  public:
    /// `bare` is for a text whose first word's space would have nothing before it.
    Typist(const Tokenizer& tokenizer, const Generation& how, bool bare)
        : tokenizer_(tokenizer), how_(how), bare_(bare) {}

    void type(TokenId token) {
        written.tokens.push_back(token);
        waiting_ += tokenizer_.spelling(token);
        if (std::exchange(bare_, false) && waiting_.starts_with(' ')) {
            waiting_.erase(0, 1);
        }
        const Size ready = whole_characters(waiting_);
        const std::string text = repair_utf8(waiting_.substr(0, ready));
        waiting_.erase(0, ready);
        written.text += text;
        if (how_.show) {
            how_.show(text);
        }
    }

    Generated written;

  private:
    const Tokenizer& tokenizer_;
    const Generation& how_;
    bool bare_;
    std::string waiting_;  // the first bytes of a character
};

/// Returns whether the end token came.
bool draw_tokens(Predictor& predictor, const Generation& how, Typist& typist) {
    Random random(mix(how.seed, "generate"));
    TokenId token = predictor.special_ids().start;
    for (Size count = 0; count < how.tokens; ++count) {
        const Matrix p = sampling_probabilities(predictor.extend({{0, token}}), how.sampling);
        token = token_at(row(p, 0), random.uniform());
        if (token == predictor.special_ids().end) {
            return true;
        }
        typist.type(token);
    }
    return false;
}

/// The same for a search, which knows none of its tokens until it has finished.
bool type_best(const Ids& best, TokenId end, Typist& typist) {
    for (const TokenId token : best) {
        if (token == end) {
            return true;
        }
        typist.type(token);
    }
    return false;
}

Generated answer(const Translator& translator, std::string_view prompt, Generation how) {
    how.tokens = std::min(how.tokens, translator.model.config().max_length);
    const Ids source = translator.encode(prompt, "the prompt");
    require(source.size() > 1, "an encoder-decoder needs a prompt to answer");
    Typist typist(*translator.tokenizer, how, true);
    if (how.beam > 0) {
        const Ids best =
            translator.translate_ids(source, {.width = how.beam, .max_tokens = how.tokens});
        typist.written.ended = type_best(best, translator.model.special_ids().end, typist);
    } else {
        CachedPredictor predictor(translator.model, source);
        typist.written.ended = draw_tokens(predictor, how, typist);
    }
    return typist.written;
}

void require_room(const StackConfig& config, Size tokens, Size beam) {
    const double each = config.vocabulary + 2.0 * std::min(tokens, config.max_length) *
                                                cached_numbers(config.layer, config.layers);
    require(
        beam <= 1 || beam * each <= parameter_limit,
        "a beam of {} could need over {:.0f} million numbers; use a narrower one, or fewer tokens",
        beam, parameter_limit / 1e6);
}

Generated continued(const DecoderOnly& model, const Tokenizer& tokenizer, std::string_view prompt,
                    const Generation& how) {
    const Conventions conventions = tokenizer.conventions();
    Ids ids = tokenizer.read(prompt);
    Typist typist(tokenizer, how, ids.empty() && !conventions.verbatim);
    if (!how.laid_out) {
        ids.insert(ids.begin(), conventions.before.begin(), conventions.before.end());
    }
    require_room(model.config(), ids.size() + how.tokens, how.beam);
    SlidingPredictor predictor(model, ids, how.notice);
    if (how.beam > 0) {
        const Ids best = beam_search(predictor, {how.tokens}, {.width = how.beam})[0][0].tokens;
        typist.written.ended = type_best(best, model.special_ids().end, typist);
    } else {
        typist.written.ended = draw_tokens(predictor, how, typist);
    }
    return typist.written;
}

}  // namespace

Generated generate(const TextModel& model, std::string_view prompt, const Generation& how) {
    require_valid(how.sampling);
    require(how.tokens > 0, "there must be at least 1 token to write");
    const UsingProducts products({.threads = how.threads});
    const Tokenizer& tokenizer = model.reader();
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        return continued(*decoder, tokenizer, prompt, how);
    }
    const auto* translator = std::get_if<Transformer>(&model.network);
    require(translator != nullptr, "an encoder-only model writes no text; it can fill in blanks");
    return answer({*translator, model.tokenizer}, prompt, how);
}

}  // namespace clearhead
