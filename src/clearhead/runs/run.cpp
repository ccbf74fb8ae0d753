#include "clearhead/runs/run.hpp"

#include <fmt/format.h>

#include <utility>

#include "clearhead/decode/doubts.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/folder_lock.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/learner.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/plan.hpp"

namespace clearhead {
namespace {

using detail::frozen_key;
using detail::invisible_key;
using detail::origin_key;

bool leads(const TrainingRun& run) {
    return run.hooks.team->rank() == 0;
}

void say(const TrainingRun& run, const std::string& message) {
    if (leads(run) && !run.hooks.quiet) {
        fmt::print(stderr, "{}\n", message);
    }
}

const TrainingTask& task_of(const TrainingRun& run) {
    return run.task != nullptr ? *run.task : task_for(run.recipe);
}

/// The model that the run starts from, if it names one.
std::optional<TextModel> load_pretrained(const TrainingRun& run) {
    if (run.init.empty()) {
        return std::nullopt;
    }
    TextModel pretrained = with_tokenizer(load_network(run.init), run.init);
    require_apart(run.folder, run.init);
    require_shape_of(pretrained, run.recipe, run.init);
    return pretrained;
}

/// What the folder is to say of that model, if it is not to hold it whole.
std::optional<Adaptation> adaptation_for(const TrainingRun& run,
                                         const std::optional<TextModel>& pretrained) {
    if (!pretrained || !keeps_base(run.recipe, run.init)) {
        require(run.recipe.lora == 0, "--lora adapts a trained model; name one with --init");
        return std::nullopt;
    }
    require(pretrained->architecture() != Architecture::encoder_only || !is_published(run.init),
            "{} is a published encoder, and --init takes only published models that generate text",
            run.init.string());
    return adaptation_of(*pretrained, run.init, run.recipe.lora);
}

/// A model that has yet to take a step of this run, with the tokeniser that the run will use.
TextModel starting_point(const TrainingRun& run, const Corpus& train, bool resuming) {
    const Recipe& recipe = run.recipe;
    const auto tokenizer =
        resuming ? load_tokenizer(run.folder / tokenizer_file)
                 : learn_tokenizer(recipe.tokenizer, task_of(run).tokenizer_text(train),
                                   recipe.model.vocabulary);
    return {task_of(run).untrained(recipe, tokenizer->size()), tokenizer};
}

Examples usable(const TrainingRun& run, const Corpus& corpus, const Tokenizer& tokenizer,
                std::string_view purpose) {
    const Size limit = run.recipe.model.max_length;
    auto [examples, skipped] = task_of(run).examples(corpus, tokenizer, limit);
    if (skipped > 0) {
        say(run,
            fmt::format("skipped {} of {} {} pairs with a side that is empty or over {} tokens",
                        skipped, corpus.source.size(), purpose, limit));
    }
    return std::move(examples);
}

/// The model and the examples of a run.
struct Start {
    TextModel model;
    TrainingData data;
};

Start prepare(const TrainingRun& run, const std::optional<TextModel>& pretrained,
              const RunIdentity& stored, bool resuming) {
    const bool as_given = stored.at(invisible_key) == "kept";
    const Corpus train = as_given ? run.train : as_read_by(run.recipe.tokenizer, run.train);
    const Corpus valid = as_given ? run.valid : as_read_by(run.recipe.tokenizer, run.valid);
    const bool inherits = stored.at(origin_key) != "random" && holds_model(run.folder);
    TextModel model = pretrained ? *pretrained : starting_point(run, train, resuming);
    if (!pretrained && (stored.contains(frozen_key) || inherits)) {
        // A checkpoint lacks frozen weights, and what the model met before this run.
        model.network = load_network(run.folder, model.architecture());
    }
    TrainingData data{usable(run, train, *model.tokenizer, "training"),
                      usable(run, valid, *model.tokenizer, "validation")};
    require(!data.train.empty(), "no training pair is left; raise --max-length or --vocabulary");
    if (auto* translator = std::get_if<Transformer>(&model.network)) {
        translator->experience = widened(translator->experience, train, data.train);
        if (model.reader().conventions().verbatim) {  // a published one has met far more
            translator->experience.characters.clear();
        }
    }
    return {std::move(model), std::move(data)};
}

void describe(const TrainingRun& run, const Start& start, const Model& learner) {
    const Size all = start.model.model().parameters().count();
    const bool translates = start.model.architecture() == Architecture::encoder_decoder;
    say(run, fmt::format("{} training {}, {} tokens in the vocabulary, {} parameters",
                         start.data.train.size(), translates ? "pairs" : "examples",
                         start.model.tokenizer->size(), all));
    if (run.recipe.lora > 0) {
        say(run, fmt::format("all of them are frozen, and an adapter of rank {} learns {} more",
                             run.recipe.lora, learner.parameters().count()));
    } else if (!run.recipe.freeze.empty()) {
        say(run, fmt::format("{} of them are frozen: {}", all - learner.parameters().count(),
                             run.recipe.freeze));
    }
    if (run.recipe.training.precision == ProductPrecision::bf16 && !has_bf16()) {
        say(run,
            "warning: bf16 needs a build for a processor with AVX512-BF16, so products stay in "
            "single precision");
    }
}

/// The run's own recipe, unless that is to be fitted to the corpus.
Recipe final_recipe(const TrainingRun& run, const Examples& examples) {
    Recipe recipe = run.recipe;
    TrainingConfig& config = recipe.training;
    if (run.fit_except) {
        config = fitted(config, examples, *run.fit_except);
    }
    const Size steps = BatchPlan(examples, config).total_steps();
    if (recipe_toml(recipe) != recipe_toml(run.recipe)) {
        say(run,
            fmt::format("the corpus is small, so the run has {} epochs, batches of {} tokens and "
                        "a warm-up of {} steps",
                        config.epochs, config.batch_tokens, config.warmup));
    }
    if (steps < config.warmup) {
        say(run,
            fmt::format("warning: the run ends after {} steps, inside its warm-up of {}, and will "
                        "learn little; train for longer or shorten --warmup",
                        steps, config.warmup));
    }
    return recipe;
}

/// Restores the weights and the state. An older checkpoint holds the frozen weights too.
void resume(const TrainingRun& run, const Model& whole, PartlyFrozen& learner, TrainingState& state,
            const RunIdentity& stored) {
    PartlyFrozen everything(whole, "");
    const bool holds_all = !stored.contains(frozen_key) && run.recipe.lora == 0;
    load_checkpoint(run.folder / checkpoint_file, holds_all ? everything : learner, state, {});
    say(run, fmt::format("resuming after step {}", state.step()));
}

}  // namespace

std::optional<Recipe> recipe_to_resume(const Path& folder) {
    finish_replacing(folder);
    if (!std::filesystem::exists(folder / checkpoint_file)) {
        return std::nullopt;
    }
    Recipe recipe;
    apply_recipe_file(recipe, folder / recipe_file);
    recipe.training.minutes = 0;  // these two belong to a sitting, and not to the run
    recipe.training.threads = 0;
    return recipe;
}

TrainedModel train_model(const TrainingRun& run) {
    if (run.existing == Existing::resume && run.init.empty() && adaptation_in(run.folder)) {
        TrainingRun from_base = run;
        from_base.init = base_of(run.folder);
        return train_model(from_base);
    }
    require_valid(run.recipe);
    require(!run.train.target.empty(), "the training text has no lines");
    const std::optional<TextModel> pretrained = load_pretrained(run);
    const std::optional<Adaptation> adaptation = adaptation_for(run, pretrained);
    const bool saves = leads(run) && !run.folder.empty();
    const auto lock = saves ? std::make_optional<FolderLock>(run.folder) : std::nullopt;
    const bool resuming = !run.folder.empty() && check_run_folder(run.folder, run.existing);
    const Path checkpoint = run.folder / checkpoint_file;
    const RunIdentity stored =
        resuming ? detail::completed(checkpoint_identity(checkpoint))
                 : RunIdentity{{origin_key, "random"}, {invisible_key, "ignored"}};

    const Start start = prepare(run, pretrained, stored, resuming);
    detail::Learner whole(start.model, run.recipe, adaptation);
    PartlyFrozen& learner = whole.learning();
    describe(run, start, learner);
    const Recipe recipe = final_recipe(run, start.data.train);

    RunIdentity identity = detail::settings_identity(recipe);
    identity["training data"] = detail::identity_of(start.data.train);
    identity[invisible_key] = stored.at(invisible_key);
    identity[origin_key] =
        pretrained
            ? detail::with_fingerprint("a trained model", weights_fingerprint(pretrained->model()))
            : stored.at(origin_key);
    TrainingState state(learner, recipe.training, run.hooks.optimiser);
    if (resuming) {
        require_same_run(stored, identity, checkpoint);
        resume(run, start.model.model(), learner, state, stored);
    }
    if (!recipe.freeze.empty()) {
        identity[frozen_key] =
            detail::with_fingerprint(recipe.freeze, weights_fingerprint(learner.frozen_weights()));
        require_same_run(stored, {{frozen_key, identity[frozen_key]}}, checkpoint);
    }

    RunWriter writer(run.folder);
    const auto write_model = [&](const Path& draft) { whole.write(draft); };
    const bool replaces = saves && !resuming && holds_model(run.folder);
    TrainingHooks hooks = run.hooks;
    hooks.quiet = hooks.quiet || !leads(run);
    hooks.remark = [&](double loss) {
        return task_of(run).remark(start.model, run.valid, start.data.valid, loss);
    };
    hooks.save = [&](const TrainingState& now) {
        if (const auto bad = divergence(now.metrics); bad && replaces && !writer.has_saved()) {
            fail("{}; the model in {} is as it was", *bad, run.folder.string());
        }
        if (saves) {
            writer.save(now.metrics, false, [&](const Path& draft) {
                save_checkpoint(draft / checkpoint_file, learner, now, identity);
                write_file(draft / recipe_file, recipe_toml(recipe));
                write_model(draft);
            });
            if (adaptation) {  // one that was overwritten may have left its own
                std::filesystem::remove(run.folder / tokenizer_file);
            }
        }
        if (run.hooks.save) {
            run.hooks.save(now);
        }
    };
    continue_training(learner, start.data, recipe.training, state, hooks);
    if (saves) {
        writer.save(state.metrics, true, write_model);  // now with the averaged weights
    }
    whole.finish();
    return {start.model, std::move(state)};
}

}  // namespace clearhead
