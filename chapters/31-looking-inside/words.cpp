#include "31-looking-inside/words.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "common/tables.hpp"

namespace clearhead::ch31 {
namespace {

/// A table of words, each on as much blue as its strength. The first row and column are labels, so
/// `strengths` has one fewer of each.
Canvas word_grid(const std::string& title, const example::Table& words, const Matrix& strengths) {
    constexpr double size = 12;
    constexpr double height = 24;
    constexpr double darkest = 0.6;  // on which a word can still be read
    std::vector<double> edges{12};
    for (Size j = 0; j < words[0].size(); ++j) {
        double widest = 0;
        for (const Labels& line : words) {
            widest = std::max(widest, text_width(line[j], size));
        }
        edges.push_back(edges.back() + std::ceil(widest) + 14);
    }
    Canvas canvas(edges.back() + 12, height * words.size() + 16, title);
    for (Size i = 0; i < words.size(); ++i) {
        for (Size j = 0; j < words[i].size(); ++j) {
            const bool label = i == 0 || j == 0;
            const double strength = label ? 0 : std::max<Real>(strengths(i - 1, j - 1), 0);
            const double width = edges[j + 1] - edges[j];
            canvas.rect({edges[j], 4 + height * i}, width, height,
                        {palette::tint(palette::blue, darkest * strength), palette::paper});
            canvas.text({edges[j] + width / 2, 4 + height * (i + 0.5)}, words[i][j],
                        {size, Anchor::middle, palette::ink, label});
        }
    }
    return panels({canvas}, 1, title);
}

/// The table in which the model looks up the text that it is given.
const Matrix& table_of(const TextModel& model) {
    if (const auto* translator = std::get_if<Transformer>(&model.network)) {
        return translator->source_embedding.table.value();
    }
    return model.model().parameters().find("embedding.table").value();
}

}  // namespace

std::vector<Neighbour> nearest(const Matrix& table, TokenId token, Size count) {
    const auto length = [&](Size i) { return std::sqrt(row_dot(row(table, i), row(table, i))); };
    Matrix cosines = product(pick_rows(table, {token}), transposed(table));  // [1, vocabulary]
    for (Size i = 0; i < rows(table); ++i) {
        cosines(0, i) /= std::max(length(token) * length(i), Real{1e-12});  // a row may be all 0
    }
    cosines(0, token) = -std::numeric_limits<Real>::infinity();  // it is not its own neighbour
    std::vector<Neighbour> found;
    for (const TokenId other : likeliest(cosines, std::min(count, rows(table) - 1))) {
        found.push_back({other, cosines(0, other)});
    }
    return found;
}

Labels stream_names(const Model& model) {
    const bool has_two_stacks = !activation_names(model.parameters(), "decoder.*").empty();
    const std::string stack = has_two_stacks ? "decoder" : "stack";
    Labels names = activation_names(model.parameters(), stack + ".*.feed_forward.after");
    names.insert(names.begin(), stack + ".0.self_attention.before");
    return names;
}

std::vector<Matrix> logit_lens(const Model& model, const Passage& passage) {
    const Labels places = stream_names(model);
    std::vector<Matrix> predictions;
    for (const std::string& place : places) {
        const Matrix early = watch(model, passage, place).at(place);
        const Probe skip(model.parameters(), places.back(),
                         [&](const ProbePoint&) { return Tensor(early); });
        predictions.push_back(softmax_rows(logits_of(model, passage)));
    }
    return predictions;
}

Canvas show_neighbours(const TextModel& model, const Labels& words) {
    const Matrix& table = table_of(model);
    const Size count = std::min<Size>(6, rows(table) - 1);
    example::Table grid{{"token"}};
    for (Size place = 1; place <= count; ++place) {
        grid[0].push_back(std::to_string(place));
    }
    Matrix cosines = unfilled(words.size(), count);
    for (Size i = 0; i < words.size(); ++i) {
        const TokenId token = token_of(model.reader(), words[i]);
        grid.push_back({model.reader().piece(token)});
        for (Size j = 0; const auto [other, cosine] : nearest(table, token, count)) {
            grid.back().push_back(fmt::format("{} {:.2f}", model.reader().piece(other), cosine));
            cosines(i, j++) = cosine;
        }
    }
    print_heading("Nearest neighbours");
    print_table(grid);
    return word_grid("The nearest tokens, and their cosines", grid, cosines);
}

Canvas show_lens(const TextModel& model, const Passage& sentence) {
    const Ids& target = sentence.target.ids();
    const std::vector<Matrix> predictions = logit_lens(model.model(), sentence);
    example::Table grid{model.reader().pieces(target)};
    grid[0].insert(grid[0].begin(), "to predict");
    example::Table table{{"after", "same guess as the last layer", "last guess", "its p"}};
    Matrix confidence = unfilled(predictions.size(), target.size());
    for (Size depth = 0; depth < predictions.size(); ++depth) {
        grid.push_back({depth == 0 ? "embedding" : fmt::format("layer {}", depth - 1)});
        Size settled = 0;
        for (Size i = 0; i < target.size(); ++i) {
            const TokenId guess = row_argmax(row(predictions[depth], i));
            grid.back().push_back(model.reader().piece(guess));
            confidence(depth, i) = predictions[depth](i, guess);
            settled += guess == row_argmax(row(predictions.back(), i)) ? 1 : 0;
        }
        table.push_back({grid.back().front(), fmt::format("{} of {}", settled, target.size()),
                         grid.back().back(),
                         format_number(confidence(depth, target.size() - 1), 2)});
    }
    print_heading("The logit lens");
    fmt::print("\n{}\n", model.reader().decode(target));
    print_table(table);
    return word_grid("Each layer's best guess: the bluer, the surer", grid, confidence);
}

}  // namespace clearhead::ch31
