#include "clearhead/runs/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "clearhead/decode/doubts.hpp"
#include "clearhead/formats/base_place.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/task_lesson.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/windows.hpp"
#include "clearhead/train/freeze.hpp"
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
    Adaptation adaptation = origin.adaptation ? *origin.adaptation : adaptation_of(origin.whole, 0);
    require(own_base || adaptation.rank == 0 || adaptation.rank == run.recipe.lora,
            "{} is an adapter of rank {}, which goes on learning; give --lora {}",
            origin.path.string(), adaptation.rank, adaptation.rank);
    adaptation.rank = run.recipe.lora;
    if (!run.folder.empty() && !(own_base && origin.base == origin.path / base_copy)) {
        adaptation.base = name_of_base(origin.base, run.folder);
    }
    return adaptation;
}

/// The model of a run that has no origin, or is resumed without it.
TextModel own_model(const TrainingRun& run, const Recipe& recipe, const RunIdentity& identity,
                    const std::optional<StoredRun>& stored) {
    if (stored && (stored->identity.contains(frozen_key) ||
                   (stored->identity.at(origin_key) != "random" &&
                    kind_of_folder(stored->place) == FolderKind::own))) {
        return open_model(stored->place);  // a checkpoint lacks frozen weights, and the experience
    }
    const bool as_given = stored || reads_as_given(recipe, identity);
    const Corpus cleaned = as_given ? Corpus{} : visible(run.train);
    const Corpus& train = as_given ? run.train : cleaned;
    const auto tokenizer =
        stored ? load_tokenizer(stored->place / tokenizer_file)
               : learn_tokenizer(recipe.tokenizer, task_of(run).tokenizer_text(train),
                                 recipe.model.vocabulary);
    return {task_of(run).untrained(recipe, tokenizer->size()), tokenizer};
}

/// The origin as the run starts from it. An adapter that goes on learning is not merged.
TextModel starting_model(const ModelFolder& origin, bool keeps_adapter) {
    if (!keeps_adapter || !origin.adaptation) {
        return merged(origin);
    }
    TextModel model = origin.whole;
    replace_parts(*origin.adaptation, origin.learned, origin.path, model);
    return model;
}

/// The preset's rate would wreck a published model's own weights, and is too low for a head alone.
TrainingConfig lesson_config(const Recipe& recipe, const TextModel& model, const TrainingData& data,
                             bool published, const std::set<std::string>& chosen) {
    Size layer_weights = 0;
    bool layers_learn = recipe.lora > 0;
    const Parameters& all = model.model().parameters();
    for (const Parameter& weight : all.all()) {
        layer_weights += belongs_to(weight.name, "stack") ? weight.tensor.size() : 0;
    }
    for (const Parameters learning = without(all, layers_learn ? "" : recipe.freeze);
         const Parameter& weight : learning.all()) {
        layers_learn = layers_learn || !belongs_to(weight.name, "generator");
    }
    TrainingConfig config = fitted_to_lesson(recipe.training, data, layer_weights, chosen);
    const bool changes_published = published && layers_learn && recipe.lora == 0;
    if (!chosen.contains("learning_rate")) {
        config.learning_rate *= changes_published ? 0.1 : layers_learn ? 1 : 10;
    }
    if (changes_published && !chosen.contains("save_every")) {  // its checkpoint is large
        config.save_every = std::max(config.save_every, config.validate_every);
    }
    return config;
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
    const Size all = steps_in_an_epoch(config, examples);
    if (run.lesson) {
        say(run, fmt::format("the run has {} steps, at a learning rate of {:g}", steps,
                             config.learning_rate));
    } else if (steps >= all &&
               std::tie(config.epochs, config.steps, config.batch_tokens, config.warmup) !=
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

bool reads_as_given(const Recipe& recipe, const RunIdentity& identity) {
    return recipe.tokenizer == TokenizerKind::bytes || identity.at(invisible_key) == "kept";
}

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
    Recipe recipe = run.recipe;
    if (stored) {  // before the stored adapter is given another rank
        require_same_run(stored->identity, {{"lora", std::to_string(recipe.lora)}},
                         stored->place / checkpoint_file);
    }
    if (run.fit_except && recipe.tokenizer == TokenizerKind::bytes && !origin && !run.lesson) {
        recipe = fitted_to_text(recipe, total_bytes(run.train.target), *run.fit_except);
    }
    if (edition_of(before) == Edition::first) {
        recipe.keep = Keep::last;
    }
    std::optional<Adaptation> adaptation =
        origin ? adaptation_for(run, *origin, is_own_base(*origin, stored)) : std::nullopt;
    // An adapter's run is known by its base, which is all that a later sitting has of its start.
    std::uint64_t fingerprint =
        origin && adaptation ? weights_fingerprint(origin->whole.model()) : 0;
    TextModel model = origin ? starting_model(*origin, adaptation.has_value())
                             : own_model(run, recipe, before, stored);
    fingerprint = origin && !adaptation ? weights_fingerprint(model.model()) : fingerprint;
    require(model.tokenizer != nullptr, "the model to start from has no tokenizer.json");

    const std::shared_ptr<Lesson> lesson = run.lesson ? run.lesson : task_lesson(run, before);
    TrainingData data = lesson->set_up(model, origin ? &*origin : nullptr, recipe,
                                       [&](std::string_view line) { say(run, line); });
    lesson->pupil = std::make_shared<TextModel>(model);
    if (run.fit_except) {
        recipe.training = run.lesson ? lesson_config(recipe, model, data,
                                                     origin && origin->published, *run.fit_except)
                                     : fitted_config(run, recipe, data.train, origin);
    }
    describe_length(run, recipe.training, data.train);

    RunIdentity identity = settings_identity(recipe);
    identity["training data"] = identity_of(data.train);
    identity[invisible_key] = before.at(invisible_key);
    identity[edition_key] = before.at(edition_key);
    identity[origin_key] =
        origin ? with_fingerprint("a trained model", fingerprint) : before.at(origin_key);
    identity.insert(lesson->identity.begin(), lesson->identity.end());
    return {std::move(model), std::move(data), recipe, identity, adaptation, lesson};
}

}  // namespace clearhead::detail
