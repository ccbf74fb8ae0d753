#include "28-modern-block/ladder.hpp"

#include <fmt/format.h>

#include "clearhead/layers/key_values.hpp"
#include "clearhead/runs/run.hpp"

namespace clearhead::ch28 {
namespace {

Recipe paper_recipe(Size steps, Size seed, Size threads) {
    return {.tokenizer = TokenizerKind::words,
            .model = {.vocabulary = 2000,
                      .decoder_layers = 4,
                      .layer = {.d_model = 64, .heads = 4, .d_ff = 192},
                      .max_length = 64},
            .training = {.steps = steps,
                         .batch_tokens = 1000,
                         .learning_rate = 4e-3,
                         .warmup = steps / 5,
                         .dropout = 0,
                         .smoothing = 0,
                         .seed = seed,
                         .threads = threads,
                         .validate_every = steps},
            .architecture = Architecture::decoder_only};
}

}  // namespace

std::vector<Rung> ladder() {
    return {{"the paper's", {}},
            {"pre-norm", {{"norm", "pre"}}},
            {"RMSNorm", {{"norm-kind", "rms"}}},
            {"GELU", {{"activation", "gelu"}}},
            {"SwiGLU", {{"activation", "silu"}, {"gated", "true"}, {"d-ff", "128"}}},
            {"no biases", {{"biases", "false"}}},
            {"RoPE", {{"positions", "rope"}}},
            {"shared keys", {{"kv-heads", "1"}}}};
}

void climb(std::vector<Rung>& rungs, const example::Splits& text, Size steps, Size seed,
           Size threads) {
    Recipe recipe = paper_recipe(steps, seed, threads);
    for (Rung& rung : rungs) {
        fmt::print(stderr, "seed {}: {}\n", seed, rung.name);
        for (const auto& [name, value] : rung.flags) {
            set_setting(recipe, name, value);
        }
        const auto [model, state, used, folder] = train_model(
            {.recipe = recipe, .train = text.train, .valid = text.valid, .hooks = {.quiet = true}});
        rung.parameters = model.model().parameters().count();
        rung.cached = cached_numbers(recipe.model.layer, recipe.model.decoder_layers);
        rung.losses.push_back(state.metrics.back().validation_loss.value_or(0));
        rung.speeds.push_back(summarise(state.metrics).tokens_per_second / 1000);
    }
}

std::string verdict(const std::vector<double>& before, const std::vector<double>& now,
                    const char* lower, const char* higher) {
    if (now.size() < 2) {
        return "-";
    }
    const example::Seeds a = example::over_seeds(before);
    const example::Seeds b = example::over_seeds(now);
    return b.highest < a.lowest ? lower : b.lowest > a.highest ? higher : "noise";
}

example::Table loss_table(const std::vector<Rung>& rungs) {
    example::Table table{{"layer", "parameters", "validation loss", "change"}};
    for (Size i = 0; i < rungs.size(); ++i) {
        const Rung& rung = rungs[i];
        table.push_back(
            {rung.name, std::to_string(rung.parameters), example::spread_text(rung.losses, 3),
             i == 0 ? "-" : verdict(rungs[i - 1].losses, rung.losses, "better", "worse")});
    }
    return table;
}

example::Table cost_table(const std::vector<Rung>& rungs) {
    example::Table table{{"layer", "cache", "thousand tokens/s", "change"}};
    for (Size i = 0; i < rungs.size(); ++i) {
        const Rung& rung = rungs[i];
        table.push_back(
            {rung.name, std::to_string(rung.cached), example::spread_text(rung.speeds, 1),
             i == 0 ? "-" : verdict(rungs[i - 1].speeds, rung.speeds, "slower", "faster")});
    }
    return table;
}

}  // namespace clearhead::ch28
