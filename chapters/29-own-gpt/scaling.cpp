#include "29-own-gpt/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "clearhead/decode/scoring.hpp"
#include "clearhead/platform/files.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::ch29 {
namespace {

constexpr std::array<Size, 4> widths{16, 32, 64, 128};
constexpr std::array<Size, 3> shares{9, 3, 1};
constexpr Size epochs = 4;

Examples one_in(Size share, const Examples& all) {
    Examples some;
    for (Size i = 0; i < all.size(); i += share) {
        some.push_back(all[i]);
    }
    return some;
}

std::string amount(Size share) {
    return share == 1 ? "all the text" : fmt::format("1/{} of it", share);
}

}  // namespace

std::vector<std::string> book_pages() {
    const Path chapters = data_folder() / "../chapters";
    require(std::filesystem::exists(chapters),
            "this reads the book's own pages, so it needs a laptop with a copy of the project");
    std::set<std::string> pages;
    for (const auto& entry : std::filesystem::directory_iterator(chapters)) {
        if (std::filesystem::exists(entry.path() / "README.md")) {
            pages.insert((entry.path() / "README.md").string());
        }
    }
    return {pages.begin(), pages.end()};
}

double held_out_bits(const TextModel& model, const Documents& text, Size threads) {
    double loss = 0;
    for (const std::string& document : text.valid.target) {
        loss += score_text(model, document, threads).loss;
    }
    return bits_per_byte(loss, total_bytes(text.valid.target));
}

std::vector<Outcome> scaling(const Documents& text, Recipe recipe) {
    const auto tokenizer = learn_tokenizer(recipe.tokenizer, text.train.target,
                                           std::min<Size>(recipe.model.vocabulary, 1000));
    TrainingConfig& config = recipe.training;
    Examples all = windows(text.train.target, *tokenizer, recipe.model.max_length);
    all.resize(std::min(all.size(),
                        config.steps * config.batch_tokens / recipe.model.max_length / epochs + 1));
    recipe.model.decoder_layers = 2;
    config.dropout = 0;

    std::vector<Outcome> outcomes;
    for (const Size width : widths) {
        for (const Size share : shares) {
            fmt::print(stderr, "d_model {}, {}\n", width, amount(share));
            recipe.model.layer.d_model = width;
            recipe.model.layer.d_ff = 8 * width / 3;
            const TrainingData data{one_in(share, all)};
            config.steps =
                epochs * data.train.size() * recipe.model.max_length / config.batch_tokens + 1;
            config.warmup = config.steps / 10;
            TextModel model{task_for(recipe).untrained(recipe, tokenizer->size()), tokenizer};
            train(std::get<DecoderOnly>(model.network), data, config, {.quiet = true});
            outcomes.push_back({share, width, model.model().parameters().count(),
                                held_out_bits(model, text, config.threads)});
        }
    }
    return outcomes;
}

example::Table scaling_table(const std::vector<Outcome>& outcomes) {
    example::Table table{{"d_model", "parameters"}};
    for (const Size share : shares) {
        table[0].push_back(amount(share));
    }
    for (const Outcome& outcome : outcomes) {
        if (outcome.share == shares[0]) {
            table.push_back({std::to_string(outcome.width), std::to_string(outcome.parameters)});
        }
        table.back().push_back(format_number(outcome.bits, 2));
    }
    return table;
}

std::string scaling_svg(const std::vector<Outcome>& outcomes) {
    LinePlot plot{.title = "Larger models, and more text",
                  .x_label = "parameters, as a power of 10",
                  .y_label = "held-out bits per byte"};
    for (const Size share : shares) {
        Series& curve = plot.series.emplace_back(Series{amount(share)});
        for (const Outcome& outcome : outcomes) {
            if (outcome.share == share) {
                curve.x.push_back(std::log10(static_cast<double>(outcome.parameters)));
                curve.y.push_back(outcome.bits);
            }
        }
    }
    return to_svg(plot);
}

}  // namespace clearhead::ch29
