#include "clearhead/decode/translator.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "clearhead/decode/cache.hpp"
#include "clearhead/decode/greedy.hpp"
#include "clearhead/ops/loss.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

namespace {

/// Enough rows to keep matrix products efficient, and few enough for the cache to stay small.
constexpr Size hypotheses_at_once = 256;
constexpr Size source_tokens_at_once = 4096;
constexpr Size sentences_at_once = 128;  // so that there are enough groups to keep threads level

/// Each hypothesis has a row of logits, and a key and a value for each of its tokens in each layer.
/// Together they may be as large as the largest model.
void require_room(const Transformer& model, const Ids& source, const BeamSettings& beam,
                  std::string_view where) {
    const ModelConfig& config = model.config();
    const auto token = static_cast<double>(cached_numbers(config.layer, config.decoder_layers));
    const double hypothesis =
        config.vocabulary + longest_output(model, source.size(), beam) * token;
    const Size widest = std::max<Size>(static_cast<Size>(parameter_limit / hypothesis), 1);
    require(beam.width <= widest,
            "{} has {} tokens, and a beam of {} could need over {:.0f} million numbers for it; use "
            "a beam of at most {}",
            where, source.size(), beam.width, parameter_limit / 1e6, widest);
}

std::vector<Ids> search(const Transformer& model, const Sentences& source,
                        const BeamSettings& beam) {
    std::vector<Size> limits;
    for (const Range sentence : source.packing()) {
        limits.push_back(longest_output(model, sentence.count, beam));
    }
    CachedPredictor predictor(model, source);
    if (beam.width == 1) {
        return greedy_search(predictor, limits);
    }
    std::vector<Ids> outputs;
    for (std::vector<Hypothesis>& finished : beam_search(predictor, limits, beam)) {
        outputs.push_back(std::move(finished.front().tokens));
    }
    return outputs;
}

/// The lines that are not blank, in groups to translate together. Sentences of like length finish
/// at about the same time, and the longest go first so that no thread is left with them at the end.
std::vector<std::vector<Size>> group_by_length(const std::vector<Ids>& sources, Size beam_width) {
    std::vector<Size> order;
    for (Size i = 0; i < sources.size(); ++i) {
        if (sources[i].size() > 1) {
            order.push_back(i);
        }
    }
    std::ranges::stable_sort(order, std::greater<>(), [&](Size i) { return sources[i].size(); });
    std::vector<std::vector<Size>> groups;
    Size tokens = 0;
    for (const Size i : order) {
        if (groups.empty() || groups.back().size() == sentences_at_once ||
            groups.back().size() * beam_width >= hypotheses_at_once ||
            tokens * beam_width >= source_tokens_at_once) {
            groups.emplace_back();
            tokens = 0;
        }
        groups.back().push_back(i);
        tokens += sources[i].size();
    }
    return groups;
}

std::vector<Ids> search_all(const Transformer& model, const std::vector<Ids>& sources,
                            const BeamSettings& beam, Size threads) {
    const std::vector<std::vector<Size>> groups = group_by_length(sources, beam.width);
    std::vector<Ids> outputs(sources.size());
    parallel_for(groups.size(), threads, [&](Size g) {
        Sentences batch;
        for (const Size s : groups[g]) {
            batch.add(sources[s]);
        }
        std::vector<Ids> found = search(model, batch, beam);
        for (Size i = 0; i < found.size(); ++i) {
            outputs[groups[g][i]] = std::move(found[i]);
        }
    });
    return outputs;
}

/// The length of an opening such as "translate English to German: ", or 0.
Size task_length(const std::string& line) {
    constexpr Size longest = 80;
    const Size colon = line.find(':');
    return colon < longest && lowercase(line).starts_with("translate ") ? colon + 1 : 0;
}

std::string pairs_of(const Experience& experience) {
    Lines pairs;
    for (const auto& [name, words] : experience.tasks) {
        if (task_length(words) > 0) {
            pairs.push_back(name);
        }
    }
    return fmt::format("{}", fmt::join(pairs, ", "));
}

}  // namespace

Size longest_output(const Transformer& model, Size source_tokens, const BeamSettings& beam) {
    const auto most = static_cast<double>(model.config().max_length);
    const double usual = std::ceil(model.experience.length_ratio * source_tokens) + 10;
    return static_cast<Size>(std::min(beam.max_tokens > 0 ? beam.max_tokens : usual, most));
}

Ids Translator::encode(std::string_view line, std::string_view where) const {
    return closed(tokenizer->unless_lossy(tokenizer->read(line), line, where), where);
}

Ids Translator::closed(Ids ids, std::string_view where) const {
    ids.push_back(model.special_ids().end);
    require(ids.size() <= model.config().max_length,
            "{} has {} tokens, and this model takes at most {}; give it one sentence a line", where,
            ids.size(), model.config().max_length);
    return ids;
}

void Translator::choose_pair(const std::string& pair) {
    const Experience& known = model.experience;
    require(!known.tasks.empty(), "this model lists no pairs of languages; leave out --pair");
    require(known.tasks.contains(pair), "this model has no pair '{}', but only {}", pair,
            pairs_of(known));
    task = known.tasks.at(pair);
}

Lines Translator::inputs_for(std::string_view line, std::string_view where) const {
    const Experience& known = model.experience;
    const bool published = tokenizer->conventions().verbatim;
    std::string text = normalise(visible(line));
    std::string opening = task;
    if (const Size length = published ? task_length(text) : 0; length > 0) {
        opening = text.substr(0, length) + " ";  // a line's own task overrules ours
        text = normalise(text.substr(length));
    }
    if (text.empty()) {
        return {};
    }
    const auto asks_for = [&](const auto& entry) { return text.starts_with(entry.second); };
    require(!opening.empty() || known.tasks.empty() || std::ranges::any_of(known.tasks, asks_for),
            "{} does not say what this model is to do; add --pair with one of {}", where,
            pairs_of(known));
    const bool other_task = published && opening.empty() && text.find(':') != text.npos;
    Lines inputs = known.paragraphs || other_task ? Lines{text} : split_sentences(text);
    for (std::string& input : inputs) {
        input.insert(0, opening);
    }
    return inputs;
}

Lines Translator::translate(const Lines& lines, const BeamSettings& beam, Size threads) const {
    Lines texts;
    for (Translation& translation : translations(lines, beam, threads)) {
        texts.push_back(std::move(translation.text));
    }
    return texts;
}

std::vector<Translation> Translator::translations(const Lines& lines, const BeamSettings& beam,
                                                  Size threads, Size first_line) const {
    require_valid(beam);
    std::vector<Ids> sources;
    std::vector<Size> line_of;  // each source
    for (Size i = 0; i < lines.size(); ++i) {
        const std::string where = fmt::format("line {}", first_line + i);
        for (const std::string& sentence : inputs_for(lines[i], where)) {
            sources.push_back(encode(sentence, where));
            line_of.push_back(i);
            require_room(model, sources.back(), beam, where);
        }
    }
    const std::vector<Ids> outputs = search_all(model, sources, beam, threads);
    std::vector<Translation> results(lines.size());
    for (Size s = 0; s < sources.size(); ++s) {
        const Translation sentence = spell(outputs[s]);
        Translation& line = results[line_of[s]];
        line.text += (line.text.empty() || sentence.text.empty() ? "" : " ") + sentence.text;
        line.cut = line.cut || sentence.cut;
    }
    return results;
}

Translation Translator::spell(const Ids& output) const {
    constexpr std::string_view broken = "\uFFFD";  // what decode() makes of part of a character
    Translation translation{tokenizer->decode(output),
                            !output.empty() && !model.special_ids().is_end(output.back())};
    while (translation.cut && translation.text.ends_with(broken)) {
        translation.text.resize(translation.text.size() - broken.size());
    }
    translation.text = normalise(translation.text);
    return translation;
}

Ids Translator::translate_ids(const Ids& source, const BeamSettings& beam) const {
    require_room(model, source, beam, "the sentence");
    return search(model, source, beam).front();
}

std::vector<double> Translator::score(const Corpus& pairs, Size threads) const {
    require(pairs.source.size() == pairs.target.size(), "there are {} sources but {} targets",
            pairs.source.size(), pairs.target.size());
    std::vector<double> scores(pairs.source.size());
    parallel_for(scores.size(), threads, [&](Size i) {
        const Ids source = encode(pairs.source[i], fmt::format("source line {}", i + 1));
        const Ids target = encode(pairs.target[i], fmt::format("target line {}", i + 1));
        scores[i] = -cross_entropy(model.logits(source, target), target).value()(0, 0);
    });
    return scores;
}

}  // namespace clearhead
