#include "clearhead/runs/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "clearhead/decode/doubts.hpp"
#include "clearhead/formats/base_place.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/first_edition.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/windows.hpp"
#include "clearhead/train/plan.hpp"

namespace clearhead::detail {
namespace {

/// A resumed adapter's folder comes as its own origin, and gives only its base.
bool is_own_base(const ModelFolder& origin, const std::optional<StoredRun>& stored) {
    return stored && origin.path == stored->place;
}

/// What the folder is to say of the origin, if it is not to hold it whole.
std::optional<Adaptation> adaptation_for(const TrainingRun& run, const ModelFolder& origin,
                                         bool own_base) {
    if (!keeps_base(run.recipe, origin)) {
        return std::nullopt;
    }
    require(own_base || !origin.adaptation,
            "{} holds only changes to {}, and cannot be a base itself; start from that model, or "
            "go on with --resume and more --steps",
            origin.path.string(), origin.base.string());
    require(origin.whole.architecture() != Architecture::encoder_only || !origin.published,
            "{} is a published encoder, and --init takes only published models that generate text",
            origin.path.string());
    Adaptation adaptation =
        origin.adaptation ? *origin.adaptation : adaptation_of(origin.whole, run.recipe.lora);
    if (!run.folder.empty() && origin.base != origin.path / base_copy) {
        adaptation.base = name_of_base(origin.base, run.folder);
    }
    return adaptation;
}

/// The model of a run that has no origin, or is resumed without it.
TextModel own_model(const TrainingRun& run, const Recipe& recipe, const Corpus& train,
                    const std::optional<StoredRun>& stored) {
    if (stored && (stored->identity.contains(frozen_key) ||
                   (stored->identity.at(origin_key) != "random" &&
                    kind_of_folder(stored->place) == FolderKind::own))) {
        return open_model(stored->place);  // a checkpoint lacks frozen weights, and the experience
    }
    const auto tokenizer =
        stored ? load_tokenizer(stored->place / tokenizer_file)
               : learn_tokenizer(recipe.tokenizer, task_of(run).tokenizer_text(train),
                                 recipe.model.vocabulary);
    return {task_of(run).untrained(recipe, tokenizer->size()), tokenizer};
}

Examples usable(const TrainingRun& run, const Corpus& corpus, const Tokenizer& tokenizer,
                std::string_view purpose) {
    const Size limit = run.recipe.model.max_length;
    auto [examples, skipped, unspelt] = task_of(run).examples(corpus, tokenizer, limit);
    if (skipped > 0) {
        say(run,
            fmt::format("skipped {} of {} {} pairs with a side that is empty or over {} tokens",
                        skipped, corpus.source.size(), purpose, limit));
    }
    if (unspelt > 0) {
        say(run, fmt::format("skipped {} of {} {} pairs with a character that the tokeniser lacks",
                             unspelt, corpus.source.size(), purpose));
    }
    return std::move(examples);
}

TrainingConfig fitted_config(const TrainingRun& run, const Recipe& recipe, const Examples& examples,
                             const std::optional<ModelFolder>& origin) {
    const std::set<std::string> chosen = run.fit_except.value_or(std::set<std::string>());
    const bool is_text = recipe.tokenizer == TokenizerKind::bytes;
    TrainingConfig config = recipe.training;
    if (!origin || !(is_text || origin->published)) {
        return is_text ? config : fitted(config, examples, chosen);
    }
    if (config.steps == 0 && !chosen.contains("epochs")) {  // a text may be very long
        const Size most = preset("text").training.steps;
        config.steps = most;
        config.validate_every =
            chosen.contains("validate_every") ? config.validate_every : most / 10;
    }
    return fitted_to_trained(config, examples, is_text ? 4 : 10, chosen);
}

void describe_length(const TrainingRun& run, const TrainingConfig& config,
                     const Examples& examples) {
    const Size steps = BatchPlan(examples, config).total_steps();
    const TrainingConfig& asked = run.recipe.training;
    TrainingConfig once = config;
    once.steps = 0;
    once.epochs = 1;
    const Size all = BatchPlan(examples, once).total_steps();
    if (steps >= all && std::tie(config.epochs, config.steps, config.batch_tokens, config.warmup) !=
                            std::tie(asked.epochs, asked.steps, asked.batch_tokens, asked.warmup)) {
        say(run, fmt::format("the corpus is small, so the run has {}, batches of {} tokens and a "
                             "warm-up of {} steps",
                             config.steps > 0 ? fmt::format("{} steps", steps)
                                              : fmt::format("{} epochs", config.epochs),
                             config.batch_tokens, config.warmup));
    }
    if (steps < all) {
        say(run,
            fmt::format("its {} steps read only {:.2g}% of the training text; --epochs 1 reads "
                        "all of it in {} steps",
                        steps, std::min(100.0 * steps / all, 99.0), all));
    }
    if (steps < config.warmup) {
        say(run,
            fmt::format("warning: the run ends after {} steps, inside its warm-up of {}, and will "
                        "learn little; train for longer or shorten --warmup",
                        steps, config.warmup));
    }
}

}  // namespace

const TrainingTask& task_of(const TrainingRun& run) {
    return run.task != nullptr ? *run.task : task_for(run.recipe);
}

void say(const TrainingRun& run, std::string_view line) {
    if (run.hooks.team->rank() == 0 && !run.hooks.quiet) {
        tell_line(line);
    }
}

Start prepare(const TrainingRun& run, const std::optional<ModelFolder>& origin,
              const std::optional<StoredRun>& stored) {
    const RunIdentity before =
        stored
            ? stored->identity
            : RunIdentity{{origin_key, "random"}, {invisible_key, "ignored"}, {edition_key, "2"}};
    const bool is_text = run.recipe.tokenizer == TokenizerKind::bytes;
    const bool as_given = is_text || before.at(invisible_key) == "kept";
    const Corpus cleaned = as_given ? Corpus{} : visible(run.train);
    const Corpus& train = as_given ? run.train : cleaned;

    Recipe recipe = run.recipe;
    if (run.fit_except && is_text && !origin) {
        recipe = fitted_to_text(recipe, total_bytes(train.target), *run.fit_except);
    }
    const bool own_base = origin && is_own_base(*origin, stored);
    std::optional<Adaptation> adaptation =
        origin ? adaptation_for(run, *origin, own_base) : std::nullopt;
    TextModel model = !origin    ? own_model(run, recipe, train, stored)
                      : own_base ? origin->whole
                                 : merged(*origin);
    require(model.tokenizer != nullptr, "the model to start from has no tokenizer.json");

    auto reader = model.tokenizer;
    if (edition_of(before) == Edition::first) {
        reader = first_edition::for_examples(reader, origin && origin->published);
        recipe.keep = Keep::last;
    }
    TrainingData data{
        usable(run, train, *reader, "training"),
        usable(run, as_given ? run.valid : visible(run.valid), *reader, "validation")};
    require(!data.train.empty(), "no training pair is left; raise --max-length or --vocabulary");
    if (auto* translator = std::get_if<Transformer>(&model.network)) {
        translator->experience = widened(translator->experience, train, data.train);
        if (origin && origin->published) {  // which has met far more
            translator->experience.characters.clear();
        }
    }
    if (run.fit_except) {
        recipe.training = fitted_config(run, recipe, data.train, origin);
    }
    describe_length(run, recipe.training, data.train);

    RunIdentity identity = settings_identity(recipe);
    identity["training data"] = identity_of(data.train);
    identity[invisible_key] = before.at(invisible_key);
    identity[edition_key] = before.at(edition_key);
    identity[origin_key] =
        origin ? with_fingerprint("a trained model", weights_fingerprint(model.model()))
               : before.at(origin_key);
    return {std::move(model), std::move(data), recipe, identity, adaptation};
}

}  // namespace clearhead::detail
