#include "clearhead/decode/generation.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "clearhead/decode/beam.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

/// Allows only tokens that begin with a space to come first. A word's space is part of its token,
/// so a model has hardly ever met a text that ends in one. We take it off the prompt, and ask for
/// it.
class AfterSpace : public Predictor {
  public:
    AfterSpace(Predictor& model, const Tokenizer& tokenizer)
        : model_(model), tokenizer_(tokenizer) {}

    Matrix extend(const std::vector<Extension>& extensions) override {
        Matrix logits = model_.extend(extensions);
        for (TokenId id = 0; is_first_ && id < columns(logits); ++id) {
            if (!tokenizer_.spelling(id).starts_with(' ')) {
                logits(0, id) = -std::numeric_limits<Real>::infinity();
            }
        }
        is_first_ = false;
        return logits;
    }
    SpecialIds special_ids() const override { return model_.special_ids(); }

  private:
    Predictor& model_;
    const Tokenizer& tokenizer_;
    bool is_first_ = true;
};

/// Adds up to `limit` tokens to the stream. A beam knows none of them until it has finished.
void write(Predictor& predictor, Size limit, const Generation& how, TextStream& stream) {
    const SpecialIds special = predictor.special_ids();
    const auto take = [&](TokenId token) {
        stream.written.ended = special.is_end(token);
        if (!stream.written.ended) {
            stream.add(token);
        }
    };
    if (how.beam > 0) {
        std::ranges::for_each(beam_search(predictor, {limit}, {.width = how.beam})[0][0].tokens,
                              take);
    } else {
        sample(predictor, {limit}, how.sampling, {Random(mix(how.seed, "generate"))}, take);
    }
}

void require_room(const LayerShape& shape, Size layers, Size vocabulary, Size tokens, Size beam) {
    const double each = vocabulary + 2.0 * tokens * cached_numbers(shape, layers);
    require(
        beam <= 1 || beam * each <= parameter_limit,
        "a beam of {} could need over {:.0f} million numbers; use a narrower one, or fewer tokens",
        beam, parameter_limit / 1e6);
}

/// A translator of our own gets the prompt's sentences one at a time, as in translating.
Generated answer(const Translator& translator, std::string_view prompt, const Generation& how) {
    const ModelConfig& config = translator.model.config();
    const Tokenizer& tokenizer = *translator.tokenizer;
    const Lines inputs = tokenizer.conventions().verbatim ? Lines{std::string(prompt)}
                                                          : translator.inputs_for(prompt);
    require(!normalise(visible(prompt)).empty(), "an encoder-decoder needs a prompt to answer");
    require_room(config.layer, config.decoder_layers, config.vocabulary,
                 std::min(how.tokens, config.max_length), how.beam);
    TextStream stream(tokenizer, how.show, true);
    for (const std::string& input : inputs) {
        const Size left = how.tokens - stream.written.tokens.size();
        stream.written.ended = false;
        if (left > 0) {
            const Ids ids = tokenizer.unless_lossy(tokenizer.read_raw(input), input, "the prompt");
            CachedPredictor predictor(translator.model, translator.closed(ids, "the prompt"));
            write(predictor, std::min(left, config.max_length), how, stream);
        }
    }
    return stream.written;
}

SlidingPredictor predictor_for(const DecoderOnly& model, const Ids& prompt, Size pinned,
                               const Generation& how) {
    const StackConfig& config = model.config();
    require_room(config.layer, config.layers, config.vocabulary,
                 std::min(prompt.size() + how.tokens, config.max_length), how.beam);
    return {model, prompt, pinned, how.tokens, how.notice};
}

Generated continued(const DecoderOnly& model, const Tokenizer& tokenizer, std::string_view prompt,
                    const Generation& how) {
    const bool ends_in_space = prompt.ends_with(' ');
    prompt.remove_suffix(ends_in_space ? 1 : 0);
    const Ids words = tokenizer.unless_lossy(tokenizer.read_raw(prompt), prompt, "the prompt");

    const StackConfig& config = model.config();
    Ids ids = config.has_start ? Ids{config.ids.start} : tokenizer.conventions().before;
    const Size pinned = ids.size();  // every text of its training opened with these
    ids.insert(ids.end(), words.begin(), words.end());
    SlidingPredictor predictor =
        predictor_for(model, ids.empty() ? Ids{config.ids.start} : ids, pinned, how);
    AfterSpace after_space(predictor, tokenizer);
    TextStream stream(tokenizer, how.show,
                      ends_in_space || (words.empty() && !tokenizer.conventions().verbatim));
    write(ends_in_space ? static_cast<Predictor&>(after_space) : predictor, how.tokens, how,
          stream);
    return stream.written;
}

void require_valid(const Generation& how) {
    require_valid(how.sampling);
    require(how.tokens > 0, "there must be at least 1 token to write");
}

}  // namespace

Generated generate(const TextModel& model, std::string_view prompt, const Generation& how) {
    require_valid(how);
    model.require_token_head();
    const UsingProducts products({.threads = how.threads});
    const Tokenizer& tokenizer = model.reader();
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        return continued(*decoder, tokenizer, prompt, how);
    }
    const auto* translator = std::get_if<Transformer>(&model.network);
    require(translator != nullptr, "an encoder-only model writes no text; it can fill in blanks");
    return answer({*translator, model.tokenizer}, prompt, how);
}

Generated reply(const TextModel& model, const Ids& conversation, const Generation& how) {
    require_valid(how);
    model.require_token_head();
    const auto* decoder = std::get_if<DecoderOnly>(&model.network);
    require(decoder != nullptr, "only a decoder-only model holds a conversation");
    const Size context = decoder->config().max_length;
    require(conversation.size() <= context,
            "the message makes {} tokens, and this model takes at most {}", conversation.size(),
            context);
    const UsingProducts products({.threads = how.threads});
    SlidingPredictor predictor = predictor_for(*decoder, conversation, 0, how);
    TextStream stream(model.reader(), how.show, false);
    write(predictor, how.tokens, how, stream);
    return stream.written;
}

}  // namespace clearhead
