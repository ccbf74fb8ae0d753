#include "clearhead/runs/recipe.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "clearhead/train/freeze.hpp"

namespace clearhead {

namespace {

using namespace setting;

constexpr Choices<TokenizerKind, 3> tokenizer_choices{{"bpe", "words", "bytes"}};
constexpr Choices<Decay, 4> decay_choices{{"paper", "linear", "cosine", "constant"}};
constexpr Choices<Spread, 2> spread_choices{{"all", "others"}};
constexpr Choices<Keep, 2> keep_choices{{"best", "last"}};
constexpr Choices<OptimiserKind, 2> optimiser_choices{{"adam", "muon"}};
constexpr Choices<ProductPrecision, 2> precision_choices{{"single", "bf16"}};

/// Names with commas between them. They are put in order, so that equal lists have equal text.
Setting names(const std::string& name, std::string& value, const std::string& help) {
    const auto set = [&value](std::string_view text) {
        const std::vector<std::string> parts = split_names(text == "none" ? "" : text);
        const std::set<std::string> ordered(parts.begin(), parts.end());
        value = fmt::format("{}", fmt::join(ordered, ","));
    };
    return {.name = name,
            .help = help,
            .get = [&value] { return value.empty() ? "none" : value; },
            .set = set,
            .quoted = true};
}

Setting changeable(Setting setting) {
    setting.may_change = true;
    return setting;
}

/// Gives each setting of `to` the value of its namesake in `from`, if it has one.
void copy_settings(const std::vector<Setting>& from, const std::vector<Setting>& to) {
    for (const Setting& setting : to) {
        if (const auto found = std::ranges::find(from, setting.name, &Setting::name);
            found != from.end()) {
            setting.set(found->get());
        }
    }
}

}  // namespace

std::vector<Setting> settings_of(Recipe& recipe) {
    std::vector<Setting> settings{
        choice("tokenizer", recipe.tokenizer, tokenizer_choices, "How text is cut"),
        since(2, "encoder-decoder",
              choice("architecture", recipe.architecture, architecture_choices,
                     "Translate, fill in blanks, or continue")),
    };
    std::ranges::copy_if(settings_of(recipe.model), std::back_inserter(settings),
                         &Setting::in_recipe);
    TrainingConfig& t = recipe.training;
    settings.insert(
        settings.end(),
        {
            changeable(whole("epochs", t.epochs, "Passes over the training data", 1, 100000)),
            changeable(whole("steps", t.steps, "Optimiser steps, instead of epochs")),
            changeable(amount("minutes", t.minutes, "Save and stop after this long; 0 for never")),
            whole("batch_tokens", t.batch_tokens, "Target tokens for each optimiser step", 1),
            changeable(
                whole("micro_batch_tokens", t.micro_batch_tokens,
                      "Target tokens that a thread runs at once; their gradients accumulate")),
            positive("learning_rate", t.learning_rate, "The peak of the schedule"),
            whole("warmup", t.warmup, "Steps until the peak"),
            choice("schedule", t.schedule, decay_choices, "Decay after the peak"),
            since(2, "adam",
                  choice("optimiser", t.optimiser, optimiser_choices, "For the layers' matrices")),
            since(2, "5", whole("muon_rounds", t.muon_rounds, "Rounds of orthogonalising", 1, 100)),
            share("beta1", t.adam.beta1, "Adam's memory of the gradient"),
            share("beta2", t.adam.beta2, "Adam's memory of the squared gradient"),
            positive("epsilon", t.adam.epsilon, "Adam's guard against dividing by 0"),
            amount("weight_decay", t.adam.weight_decay,
                   "Decay of the weight matrices, as in AdamW"),
            amount("clip", t.clip, "The longest gradient; 0 for no limit"),
            share("dropout", t.dropout, "Share of activations dropped"),
            since(2, "0",
                  amount("r_drop", t.r_drop,
                         "Weight of the disagreement between two passes; 0 for one pass")),
            since(2, "0",
                  share("both_ways", t.both_ways,
                        "First share of the steps, which learn both directions")),
            since(3, "0.01",
                  amount("balance", t.balance, "Weight of the loss that keeps all experts in use")),
            share("smoothing", t.smoothing, "Label smoothing"),
            choice("smoothing_spread", t.smoothing_spread, spread_choices, "Classes that share it"),
            whole("average", t.average, "Snapshots averaged into the final model", 1),
            whole("average_every", t.average_every, "Steps between those snapshots", 1),
            changeable(since(2, "best",
                             choice("keep", recipe.keep, keep_choices,
                                    "The weights that are saved, going by validation"))),
            names("freeze", recipe.freeze,
                  "Parts that do not learn, such as embedding,decoder.0; or none"),
            lora_setting(recipe.lora),
            since(3, "false",
                  truth("learn_prompts", recipe.learn_prompts,
                        "With --chat, the prompts cost loss too")),
            since(3, "0.1",
                  positive("dpo_beta", recipe.dpo_beta,
                           "With --preferences, a higher one keeps the model nearer its start")),
            whole("seed", t.seed, "Decides starting weights, batches and dropout", 0, ~Size{0} / 2),
            changeable(whole("threads", t.threads, "Threads; 0 for all cores", 0, 1024)),
            changeable(since(2, "single",
                             choice("precision", t.precision, precision_choices,
                                    "What matrix products round their factors to"))),
            changeable(whole("validate_every", t.validate_every,
                             "Steps between validations; 0 for once an epoch")),
            changeable(whole("save_every", t.save_every,
                             "Steps between checkpoints; 0 for only at the end")),
        });
    return settings;
}

void set_setting(Recipe& recipe, std::string name, std::string_view value) {
    std::ranges::replace(name, '-', '_');
    if (name == "layers") {
        set_setting(recipe, "encoder_layers", value);
        recipe.model.decoder_layers = recipe.model.encoder_layers;
        return;
    }
    const std::vector<Setting> settings = settings_of(recipe);
    const auto found = std::ranges::find(settings, name, &Setting::name);
    require(found != settings.end(), "there is no setting called '{}'", name);
    found->set(value);
    if (name == "epochs") {
        recipe.training.steps = 0;
    }
}

StackConfig stack_shape_of(Recipe recipe) {
    ModelConfig& model = recipe.model;
    require(model.tied && model.sinusoids == SinusoidLayout::interleaved,
            "a single stack has tied = true and sinusoids = interleaved");
    const bool encodes = recipe.architecture == Architecture::encoder_only;
    StackConfig stack{.layers = encodes ? model.encoder_layers : model.decoder_layers};
    copy_settings(settings_of(model), settings_of(stack));
    stack.weight_bits =
        recipe.lora > 0 ? model.weight_bits : 32;  // weights that learn are unpacked
    return stack;
}

Recipe with_network_of(const TextModel& model, Recipe recipe) {
    recipe.architecture = model.architecture();
    std::visit(
        [&](const auto& network) {
            auto config = network.config();
            copy_settings(settings_of(config), settings_of(recipe.model));
            recipe.model.weight_bits = config.weight_bits;
            if constexpr (requires { config.layers; }) {
                require(config.classes == 0 || config.classes == config.vocabulary ||
                            !model.labels.empty(),
                        "a run cannot start from a model that answers with classes of its own");
                recipe.model.encoder_layers = recipe.model.decoder_layers = config.layers;
            }
        },
        model.network);
    return recipe;
}

void require_valid(const Recipe& recipe) {
    require(recipe.tokenizer != TokenizerKind::bytes ||
                recipe.architecture == Architecture::decoder_only,
            "tokenizer = bytes is for architecture = decoder-only");
    require(recipe.training.both_ways == 0 || recipe.architecture == Architecture::encoder_decoder,
            "both_ways is for architecture = encoder-decoder");
    require(recipe.training.r_drop == 0 || recipe.training.dropout > 0,
            "r_drop compares two draws of dropout, so it needs a dropout above 0");
    if (recipe.architecture == Architecture::encoder_decoder) {
        checked(recipe.model);
    } else {
        checked(stack_shape_of(recipe));
    }
}

}  // namespace clearhead
