#include "clearhead/decode/scoring.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "clearhead/ops/loss.hpp"
#include "clearhead/ops/parts.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/masking.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {
namespace {

/// One pass through a stack: the rows from `first` on should predict the answers.
struct Question {
    Ids input;
    Size first;
    Ids answers;
};

Ids part_of(const Ids& ids, Size first, Size count) {
    const auto part = std::span(ids).subspan(first, std::min(count, ids.size() - first));
    return {part.begin(), part.end()};
}

double loss_of(const Stack& stack, const Mask& mask, const Question& question) {
    constexpr Size at_once = 128;  // the logits of all GPT-2's context would take 206 MB
    const Tensor states = stack.states(question.input, mask);
    double loss = 0;
    for (Size done = 0; done < question.answers.size(); done += at_once) {
        const Ids answers = part_of(question.answers, done, at_once);
        const Tensor some =
            cut_out(states, {question.first + done, answers.size()}, {0, states.columns()});
        loss += cross_entropy(stack.outputs(some), answers).value()(0, 0);
    }
    return loss;
}

Ids within_context(const StackConfig& config, Ids ids, std::string_view what) {
    require(ids.size() <= config.max_length, "{} has {} tokens, and this model takes at most {}",
            what, ids.size(), config.max_length);
    return ids;
}

/// The input that each line makes, unless it is blank.
std::vector<Ids> framed_lines(const StackConfig& config, const Tokenizer& tokenizer,
                              std::string_view text) {
    std::vector<Ids> lines;
    for (Size number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const std::string where = fmt::format("line {}", number);
        if (const Ids ids = tokenizer.unless_lossy(tokenizer.read_raw(line), line, where);
            !ids.empty()) {
            lines.push_back(within_context(config, tokenizer.framed(ids), where));
        }
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

/// A model without a start token is not asked for the text's first token.
void ask_decoder(const StackConfig& config, const Ids& ids, std::vector<Question>& questions) {
    for (Size first = config.has_start ? 0 : 1; first < ids.size(); first += config.max_length) {
        const Ids answers = part_of(ids, first, config.max_length);
        const TokenId opening = config.has_start ? config.ids.start : ids[first - 1];
        questions.push_back({shifted_right(answers, opening).ids(), 0, answers});
    }
}

TextScore score_by(const DecoderOnly& model, const Tokenizer& tokenizer, std::string_view text,
                   Size threads) {
    std::vector<Question> questions;
    TextScore score{.bytes = text.size()};
    if (tokenizer.conventions().verbatim) {
        const Ids ids = tokenizer.unless_lossy(tokenizer.read_raw(text), text, "the text");
        ask_decoder(model.config(), tokenizer.framed(ids), questions);
    } else {  // it was trained a line at a time
        for (const Ids& line : framed_lines(model.config(), tokenizer, text)) {
            ask_decoder(model.config(), line, questions);
        }
    }
    if (!questions.empty() && !model.config().has_start && tokenizer.conventions().before.empty()) {
        score.bytes -= std::min(score.bytes, tokenizer.spelling(questions[0].input[0]).size());
    }
    std::vector<double> losses(questions.size());
    parallel_for(questions.size(), threads,
                 [&](Size i) { losses[i] = loss_of(model.stack, Mask::causal(), questions[i]); });
    for (Size i = 0; i < questions.size(); ++i) {
        score.tokens += questions[i].answers.size();
        score.loss += losses[i];
    }
    return score;
}

TokenId mask_of(const EncoderOnly& model, const Tokenizer& tokenizer) {
    const TokenId mask = tokenizer.conventions().mask.value_or(mask_id(tokenizer.size()));
    const StackConfig& config = model.config();
    require(
        mask < config.vocabulary && (config.classes == 0 || config.classes == config.vocabulary),
        "this model was not trained to fill in blanks");
    return mask;
}

TextScore score_by(const EncoderOnly& model, const Tokenizer& tokenizer, std::string_view text,
                   Size threads) {
    const TokenId mask = mask_of(model, tokenizer);
    const Conventions frame = tokenizer.conventions();
    TextScore score{.bytes = text.size()};
    for (const Ids& line : framed_lines(model.config(), tokenizer, text)) {
        std::vector<double> losses(line.size() - frame.before.size() - frame.after.size());
        parallel_for(losses.size(), threads, [&](Size i) {
            const Size place = frame.before.size() + i;
            Question question{line, place, {line[place]}};
            question.input[place] = mask;
            losses[i] = loss_of(model.stack, Mask::none(), question);
        });
        score.tokens += losses.size();
        score.loss = std::accumulate(losses.begin(), losses.end(), score.loss);
    }
    return score;
}

/// Our own tokenisers put a space before a text, which the full stop after a blank must not get. So
/// they read it after a word that it cannot join, and we drop that word again.
Ids read_after_word(const Tokenizer& tokenizer, std::string_view text) {
    const std::string word = tokenizer.conventions().verbatim        ? ""
                             : text.find_first_of("0123456789") == 0 ? "a"
                                                                     : "0";
    const Ids ids = tokenizer.read_raw(word + std::string(text));
    return part_of(ids, std::min(tokenizer.read(word).size(), ids.size()), ids.size());
}

/// The text's tokens, with the mask token wherever either of its names stands.
Ids with_masks(const Tokenizer& tokenizer, std::string_view text, TokenId mask) {
    constexpr Size name_bytes = 6;
    Ids ids;
    while (true) {
        const Size place = std::min(text.find("[MASK]"), text.find("<mask>"));
        const std::string_view part = text.substr(0, place);
        const Ids words = ids.empty() ? tokenizer.read_raw(part) : read_after_word(tokenizer, part);
        ids.insert(ids.end(), words.begin(), words.end());
        if (place == text.npos) {
            return ids;
        }
        ids.push_back(mask);
        text.remove_prefix(place + name_bytes);
    }
}

}  // namespace

TextScore score_text(const TextModel& model, std::string_view text, Size threads) {
    model.require_token_head();
    require(model.architecture() != Architecture::encoder_decoder,
            "an encoder-decoder scores a target for a source, and not a text by itself");
    const auto* decoder = std::get_if<DecoderOnly>(&model.network);
    const TextScore score = decoder != nullptr ? score_by(*decoder, model.reader(), text, threads)
                                               : score_by(std::get<EncoderOnly>(model.network),
                                                          model.reader(), text, threads);
    require(score.tokens > 0, "the text is too short to have a token to predict");
    return score;
}

Ids stack_input(const TextModel& model, std::string_view text) {
    const Tokenizer& tokenizer = model.reader();
    if (const auto* encoder = std::get_if<EncoderOnly>(&model.network)) {
        const TokenId mask = tokenizer.conventions().mask.value_or(mask_id(tokenizer.size()));
        const bool has_mask = mask < encoder->config().vocabulary;
        const Ids ids = has_mask ? with_masks(tokenizer, text, mask) : tokenizer.read_raw(text);
        return within_context(encoder->config(),
                              tokenizer.framed(tokenizer.unless_lossy(ids, text, "the text")),
                              "the text");
    }
    const StackConfig& config = std::get<DecoderOnly>(model.network).config();
    Ids ids = config.has_start ? Ids{config.ids.start} : tokenizer.conventions().before;
    const Ids words = tokenizer.unless_lossy(tokenizer.read_raw(text), text, "the text");
    ids.insert(ids.end(), words.begin(), words.end());
    return within_context(config, ids, "the text");
}

Matrix fill_blanks(const TextModel& model, std::string_view text) {
    model.require_token_head();
    const auto* encoder = std::get_if<EncoderOnly>(&model.network);
    require(encoder != nullptr, "only an encoder-only model fills in blanks, and this one is {}",
            architecture_choices.name(model.architecture()));
    const TokenId mask = mask_of(*encoder, model.reader());
    const Ids ids = stack_input(model, text);
    std::vector<Size> blanks;
    for (Size place = 0; place < ids.size(); ++place) {
        if (ids[place] == mask) {
            blanks.push_back(place);
        }
    }
    require(!blanks.empty(), "the text has no blank; write [MASK] in place of a word");
    const Tensor states(pick_rows(encoder->stack.states(ids, Mask::none()).value(), blanks));
    return softmax_rows(encoder->stack.outputs(states).release());
}

}  // namespace clearhead
