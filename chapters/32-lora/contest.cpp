#include "32-lora/contest.hpp"

#include <algorithm>
#include <array>
#include <variant>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/text/hold_out.hpp"
#include "clearhead/text/windows.hpp"
#include "common/own_process.hpp"

namespace clearhead::ch32 {
namespace {

constexpr std::array ways{"full", "top", "lora"};
constexpr Size window = 128;
constexpr Size windows_scored = 32;

Recipe recipe_for(const std::string& way, const Contest& contest) {
    const TextModel model = open_model(contest.model);
    Recipe recipe = with_shape_of(model, preset(way == "lora" ? "lora" : "gentle"));
    require(recipe.tokenizer == TokenizerKind::bytes,
            "--model must be a published language model, or one that train --text made");
    recipe.training.steps = contest.steps;
    recipe.model.max_length = std::min(recipe.model.max_length, window);
    if (way == "lora") {
        recipe.lora = contest.rank;
    } else {
        recipe.training.learning_rate = contest.rate;
    }
    if (way == "top") {
        recipe.freeze = all_but_the_top(recipe.model.decoder_layers,
                                        recipe.model.positions == PositionScheme::learned);
    }
    return recipe;
}

example::Trial train_one(const std::string& way, const Contest& contest, const Corpus& text) {
    keep_freed_memory();
    const TrainingState state = train_model({.recipe = recipe_for(way, contest),
                                             .train = text,
                                             .folder = Path(contest.runs) / way,
                                             .existing = Existing::overwrite,
                                             .hooks = {.quiet = true},
                                             .init = contest.model})
                                    .state;
    return {.tokens_per_second = recent(state.metrics, state.step()).tokens_per_second,
            .megabytes = peak_memory_mb()};
}

std::string loss_on(const TextModel& model, const Lines& text) {
    const Size length = std::get<DecoderOnly>(model.network).config().max_length;
    Examples examples = windows(text, model.reader(), std::min(length, window));
    examples.resize(std::min(examples.size(), windows_scored));
    return format_number(validation_loss(model.model(), examples, 0), 3);
}

}  // namespace

std::string all_but_the_top(Size layers, bool learned_positions) {
    std::string frozen = learned_positions ? "embedding,positions" : "embedding";
    for (Size layer = 0; layer + std::max<Size>(layers / 6, 1) < layers; ++layer) {
        frozen += fmt::format(",stack.{}", layer);
    }
    return frozen;
}

example::Table train_all(const Contest& contest) {
    const Corpus text = hold_out({read_text(contest.text)}).train;
    example::Table table{{"way", "tokens/s", "peak MB", "file MB"}};
    for (const std::string way : ways) {
        fmt::print(stderr, "training: {}\n", way);
        const example::Trial trial =
            example::in_own_process([&] { return train_one(way, contest, text); });
        const Path file = Path(contest.runs) / way / "model.safetensors";
        table.push_back(
            {way, format_number(trial.tokens_per_second, 0), format_number(trial.megabytes, 0),
             format_number(static_cast<double>(std::filesystem::file_size(file)) / 1e6, 1)});
    }
    return table;
}

example::Table losses(const Contest& contest) {
    std::vector<Lines> texts{hold_out({read_text(contest.text)}).valid.target};
    example::Table table{{"way", "held out"}};
    for (const std::string& other : contest.others) {
        texts.push_back({read_text(other)});
        table[0].push_back(Path(other).filename().string());
    }
    const auto add = [&](const std::string& name, const Path& folder) {
        const TextModel model = open_model(folder);
        table.push_back({name});
        for (const Lines& text : texts) {
            table.back().push_back(loss_on(model, text));
        }
    };
    add("before", contest.model);
    for (const std::string way : ways) {
        add(way, Path(contest.runs) / way);
    }
    return table;
}

}  // namespace clearhead::ch32
