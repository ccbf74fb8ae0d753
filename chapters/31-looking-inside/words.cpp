#include "31-looking-inside/words.hpp"

#include <algorithm>
#include <cmath>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead::ch31 {

Matrix cosines_with(const Matrix& table, TokenId token) {
    const auto length = [&](Size i) { return std::sqrt(row_dot(row(table, i), row(table, i))); };
    Matrix cosines = product(pick_rows(table, {token}), transposed(table));
    for (Size i = 0; i < rows(table); ++i) {
        cosines(0, i) /= std::max(length(token) * length(i), Real{1e-12});  // a row may be all 0
    }
    return cosines;
}

std::vector<Matrix> logit_lens(const Model& model, const Passage& passage) {
    const std::string stack = dynamic_cast<const Transformer*>(&model) ? "decoder" : "stack";
    Labels places = activation_names(model.parameters(), stack + ".*.feed_forward.after");
    places.insert(places.begin(), stack + ".0.self_attention.before");
    std::vector<Matrix> logits;
    for (const std::string& place : places) {
        const Matrix early = watch(model, passage, place).at(place);
        const Probe skip(model.parameters(), places.back(),
                         [&](const ProbePoint&) { return Tensor(early); });
        logits.push_back(model.logits(passage.source, passage.target).release());
    }
    return logits;
}

void show_neighbours(const TextModel& model, const Labels& words) {
    const auto* translator = std::get_if<Transformer>(&model.network);
    const Tensor table = translator != nullptr ? translator->source_embedding.table
                                               : model.model().parameters().find("embedding.table");
    std::vector<Labels> lines{{"token", "1", "2", "3", "4", "5"}};
    for (const std::string& word : words) {
        const Matrix cosines = cosines_with(table.value(), token_of(model.reader(), word));
        Labels& line = lines.emplace_back();
        for (const TokenId id : likeliest(cosines, 6)) {  // the first is the word itself
            line.push_back(fmt::format("{} {:.2f}", model.reader().piece(id), cosines(0, id)));
        }
    }
    print_heading("Nearest neighbours");
    print_table(lines);
}

void show_lens(const TextModel& model, const std::string& text) {
    require(model.architecture() != Architecture::encoder_only, "'lens' needs a decoder");
    require(!normalise(visible(text)).empty(), "the text is empty");
    Passage passage{.target = model.reader().read(text)};
    if (const auto* network = std::get_if<Transformer>(&model.network)) {
        const Translator translator{*network, model.tokenizer};
        const Ids source = translator.encode(text);
        passage = {source, translator.translate_ids(source, {.width = 1})};
    }
    const Ids& target = passage.target.ids();
    const Size first = target.size() - std::min<Size>(target.size(), 8);  // so that a line fits
    std::vector<Labels> lines{model.reader().pieces(Ids(target.begin() + first, target.end()))};
    lines[0].insert(lines[0].begin(), "to predict");
    for (const Matrix& logits : logit_lens(model.model(), passage)) {
        Labels line{lines.size() == 1 ? "embedding" : fmt::format("layer {}", lines.size() - 2)};
        for (Size i = first; i < target.size(); ++i) {
            line.push_back(model.reader().piece(row_argmax(row(logits, i))));
        }
        lines.push_back(line);
    }
    print_heading("The logit lens");
    print_table(lines);
}

}  // namespace clearhead::ch31
