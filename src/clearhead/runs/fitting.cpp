#include "clearhead/runs/fitting.hpp"

#include <algorithm>

#include "clearhead/train/plan.hpp"

namespace clearhead {
namespace {

constexpr Size warmups_in_a_run = 4;
constexpr Size smallest_batch = 500;  // below this, the optimiser takes much of a step's time
constexpr Size most_epochs = 200;     // by then a text is known by heart

Size divided_up(Size a, Size b) {
    return (a + b - 1) / b;
}

Size target_tokens(const Examples& examples) {
    Size tokens = 0;
    for (const Example& example : examples) {
        tokens += example.target.size();
    }
    return tokens;
}

Size all_tokens(const Examples& examples) {
    Size tokens = 0;
    for (const Example& example : examples) {
        tokens += example.source.size() + example.target.size();
    }
    return tokens;
}

}  // namespace

Size steps_in_an_epoch(TrainingConfig config, const Examples& examples) {
    config.steps = 0;
    config.epochs = 1;
    return BatchPlan(examples, config).total_steps();
}

TrainingConfig fitted(TrainingConfig config, const Examples& examples,
                      const std::set<std::string>& chosen) {
    const Size tokens = target_tokens(examples);
    const Size wanted = warmups_in_a_run * config.warmup;
    const Size epochs = config.epochs;
    if (config.steps > 0 || chosen.contains("epochs") || tokens == 0 ||
        epochs * divided_up(tokens, config.batch_tokens) >= wanted) {
        return config;
    }
    if (!chosen.contains("batch_tokens")) {
        config.batch_tokens =
            std::min(config.batch_tokens, std::max(epochs * tokens / wanted, smallest_batch));
    }
    const Size steps_an_epoch = divided_up(tokens, config.batch_tokens);
    config.epochs = std::max(epochs, std::min(divided_up(wanted, steps_an_epoch), most_epochs));
    const Size steps = config.epochs * steps_an_epoch;
    if (!chosen.contains("warmup")) {
        config.warmup = std::min(config.warmup, steps / warmups_in_a_run);
    }
    if (!chosen.contains("validate_every")) {
        config.validate_every = steps / epochs;  // as often in all as before
    }
    return config;
}

Recipe fitted_to_text(Recipe recipe, Size bytes, const std::set<std::string>& chosen) {
    constexpr Size bytes_a_token = 3;   // about
    constexpr Size bytes_a_piece = 80;  // so that even the last merges are met a few times
    constexpr Size most_readings = 16;
    const auto fit = [&](const char* name, auto& setting, auto value) {
        setting = chosen.contains(name) ? setting : value;
    };
    TrainingConfig& config = recipe.training;
    fit("vocabulary", recipe.model.vocabulary,
        std::min(recipe.model.vocabulary, std::max<Size>(bytes / bytes_a_piece, 300)));
    const Size reading =
        std::max<Size>(bytes / bytes_a_token / config.batch_tokens, 1);  // in steps
    if (config.steps > 0) {
        fit("steps", config.steps,
            std::min(config.steps, std::max<Size>(most_readings * reading, 100)));
    }
    const Size steps = config.steps > 0 ? config.steps : config.epochs * reading;
    fit("warmup", config.warmup,
        std::clamp<Size>(steps / warmups_in_a_run, 1, std::max<Size>(config.warmup, 1)));
    fit("dropout", config.dropout, steps > 12 * reading ? 0.2 : steps > 4 * reading ? 0.1 : 0.0);
    if (config.optimiser == OptimiserKind::muon) {
        // Muon soon learns a short text by heart, unless its weights forget within a few readings.
        const double memory = std::max(2.5 * static_cast<double>(reading), 80.0);  // in steps
        const double forgetting = 1 / (config.learning_rate * memory);
        fit("weight_decay", config.adam.weight_decay,
            std::max(config.adam.weight_decay, std::min(forgetting, 1.6)));
    }
    fit("validate_every", config.validate_every, divided_up(steps, 10));
    return recipe;
}

TrainingConfig fitted_to_trained(TrainingConfig config, const Examples& examples, Size epochs,
                                 const std::set<std::string>& chosen) {
    constexpr Size wanted_an_epoch = 8;  // steps
    constexpr Size two_windows = 256;    // tokens, so that two threads have work
    const auto fit = [&](const char* name, Size& setting, Size most) {
        setting = chosen.contains(name) ? setting : std::min(setting, std::max<Size>(most, 1));
    };
    const Size tokens = target_tokens(examples);
    if (!chosen.contains("steps") && !chosen.contains("epochs")) {
        fit("batch_tokens", config.batch_tokens, std::max(tokens / wanted_an_epoch, two_windows));
        fit("steps", config.steps, epochs * steps_in_an_epoch(config, examples));
        fit("warmup", config.warmup, config.steps / warmups_in_a_run);
    }
    fit("validate_every", config.validate_every, steps_in_an_epoch(config, examples) / 2);
    return config;
}

TrainingConfig fitted_to_lesson(TrainingConfig config, const TrainingData& data, Size layer_weights,
                                const std::set<std::string>& chosen) {
    constexpr double work_allowed = 1.2e13;  // weights times tokens
    constexpr Size fewest_steps = 40;
    const auto fit = [&](const char* name, Size& setting, Size value) {
        setting = chosen.contains(name) ? setting : std::max<Size>(value, 1);
    };
    const Size targets = target_tokens(data.train);
    fit("batch_tokens", config.batch_tokens,
        std::max(config.batch_tokens, 8 * targets / data.train.size()));
    const Size steps_an_epoch = divided_up(targets, config.batch_tokens);
    const Size tokens_a_step = divided_up(all_tokens(data.train), steps_an_epoch);
    if (!chosen.contains("steps") && !chosen.contains("epochs")) {
        config.epochs = std::clamp(divided_up(10 * config.warmup, steps_an_epoch), config.epochs,
                                   10 * config.epochs);
        const auto affordable = static_cast<Size>(work_allowed / layer_weights / tokens_a_step);
        if (const Size most = std::max(affordable, fewest_steps);
            config.epochs * steps_an_epoch > most) {
            config.steps = most;
        }
    }
    const Size steps = config.steps > 0 ? config.steps : config.epochs * steps_an_epoch;
    fit("warmup", config.warmup, std::min(config.warmup, steps / warmups_in_a_run));
    // Validating should take well under half as long as learning does.
    const Size checks = steps * tokens_a_step / std::max<Size>(all_tokens(data.valid), 1);
    fit("validate_every", config.validate_every,
        divided_up(steps, std::clamp<Size>(checks / 2, 1, 8)));
    return config;
}

}  // namespace clearhead
