#include "clearhead/runs/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clearhead/formats/base_place.hpp"
#include "clearhead/formats/own_model.hpp"
#include "clearhead/platform/folder_lock.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/runs/best_weights.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/learner.hpp"
#include "clearhead/runs/preparation.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using detail::frozen_key;
using detail::say;

/// A run from the start of one sitting to its end.
class Sitting {
  public:
    Sitting(const TrainingRun& run, detail::Start start, const std::optional<ModelFolder>& origin)
        : run_(run),
          start_(std::move(start)),
          base_to_copy_(origin && start_.adaptation && !origin->published ? &origin->whole
                                                                          : nullptr),
          learner_(start_.model, start_.recipe, start_.adaptation,
                   origin ? origin->learned : TensorFile{}),
          state_(model(), start_.recipe.training,
                 {.optimiser = run.hooks.optimiser, .learning = learner_.learning()}),
          best_(learner_.learning()) {
        describe();
    }

    /// Restores the weights and the state.
    void resume(const StoredRun& stored) {
        const Path file = stored.place / checkpoint_file;
        require_same_run(stored.identity, start_.identity, file);
        std::vector<Matrix> best = load_checkpoint(file, model(), state_, {});
        require_same_run(stored.identity, identity(), file);
        lesson().notes = checkpoint_notes(file);
        begin_lesson();
        if (keeps_best()) {  // the validation text may be another now
            best_.restore(std::move(best), [&] { return measure(); });
        }
        say(run_, fmt::format("resuming after step {}", state_.step()));
    }

    /// A trained model is the one to beat.
    void start_anew(bool is_trained) {
        begin_lesson();
        if (is_trained && keeps_best()) {
            best_.consider(measure());
            say(run_, fmt::format("before training: validation loss {:.3f}", best_.loss()));
        }
    }

    /// `writer` is null in a process that saves nothing.
    TrainedModel train(RunWriter* writer) {
        TrainingHooks hooks = run_.hooks;
        hooks.quiet = hooks.quiet || hooks.team->rank() != 0;
        hooks.objective = lesson().objective();
        hooks.validate = [&] { return measure(); };
        hooks.remark = [&](double loss) { return lesson().remark(loss); };
        hooks.unit = lesson().unit;
        hooks.stop = [&](const TrainingState& now) {
            if (const auto loss = now.metrics.back().validation_loss) {
                lesson().note(now.step());
                if (keeps_best()) {
                    best_.consider(*loss);
                }
            }
            return run_.hooks.stop && run_.hooks.stop(now);
        };
        hooks.save = [&](const TrainingState& now) {
            if (writer != nullptr) {
                save_progress(*writer);
            }
            if (run_.hooks.save) {
                run_.hooks.save(now);
            }
        };
        continue_training(model(), start_.data, start_.recipe.training, state_, hooks);
        settle_on_best();
        if (writer != nullptr) {
            save_result(*writer);
        }
        learner_.finish();
        return {start_.model, std::move(state_), start_.recipe,
                writer != nullptr ? writer->place() : Path()};
    }

  private:
    const Model& model() const { return start_.model.model(); }

    bool keeps_best() const {
        return start_.recipe.keep == Keep::best && !start_.data.valid.empty();
    }

    Lesson& lesson() const { return *start_.lesson; }
    double measure() { return lesson().validate(); }

    void begin_lesson() {
        lesson().begin(start_.recipe.training, start_.data.train,
                       [&](std::string_view line) { say(run_, line); });
    }

    void describe() {
        const Recipe& recipe = start_.recipe;
        const Size all = model().parameters().count();
        const Size learning = learner_.learning().count();
        const bool translates = recipe.architecture == Architecture::encoder_decoder;
        say(run_, fmt::format("{} training {}, {} tokens in the vocabulary, {} parameters",
                              start_.data.train.size(), translates ? "pairs" : "examples",
                              start_.model.tokenizer->size(), all));
        if (recipe.lora > 0) {
            say(run_,
                fmt::format("all of them are frozen, and an adapter of rank {} learns {} more",
                            recipe.lora, learning));
        } else if (!recipe.freeze.empty()) {
            say(run_, fmt::format("{} of them are frozen: {}", all - learning, recipe.freeze));
        }
        if (recipe.training.precision == ProductPrecision::bf16 && !has_bf16()) {
            say(run_,
                "warning: bf16 needs a build for a processor with AVX512-BF16, so products stay in "
                "single precision");
        }
    }

    /// With the frozen weights, which a resumed run knows only once it has read its checkpoint.
    const RunIdentity& identity() {
        if (!start_.recipe.freeze.empty() && !start_.identity.contains(frozen_key)) {
            start_.identity[frozen_key] = detail::with_fingerprint(
                start_.recipe.freeze, weights_fingerprint(learner_.frozen()));
        }
        return start_.identity;
    }

    void save_progress(RunWriter& writer) {
        writer.save(state_.metrics, false, [&](const Path& draft) {
            save_checkpoint(draft / checkpoint_file, model(), state_, identity(), best_.copy(),
                            lesson().notes);
            write_file(draft / recipe_file, recipe_toml(start_.recipe));
            best_.lend_to([&] { learner_.write(draft); });
            lesson().write(draft);
            if (base_to_copy_ != nullptr &&
                !is_taken(writer.place() / base_copy)) {  // LoRA never changes it
                detail::write_own_model(*base_to_copy_, draft / base_copy, Precision::single);
            }
        });
    }

    /// The last weights may be an average, or lie between two validations. They are no part of the
    /// checkpoint's best, so that where a run was stopped makes no difference to its end.
    void settle_on_best() {
        if (best_.copy().empty()) {
            return;
        }
        const std::optional<double> measured = state_.metrics.back().validation_loss;
        const double last = measured && state_.average.count == 0 ? *measured : measure();
        if (best_.loss() < last) {
            best_.swap();
            say(run_,
                fmt::format("the model keeps {}, whose validation loss of {:.3f} was the best",
                            when_best(), best_.loss()));
        }
    }

    std::string when_best() const {
        const auto had_it = [&](const StepMetrics& step) {  // a checkpoint keeps them as floats
            return step.validation_loss &&
                   static_cast<float>(*step.validation_loss) == static_cast<float>(best_.loss());
        };
        const auto step = std::ranges::find_if(state_.metrics, had_it);
        return step == state_.metrics.end() ? "its earlier weights"
                                            : fmt::format("the weights of step {}", step->step);
    }

    void save_result(RunWriter& writer) {
        const std::optional<std::string> bad = divergence(state_.metrics);
        if (bad && state_.finished() && writer.spares_a_model()) {
            writer.abandon();
            fail("{}; the model in {} is as it was", *bad, run_.folder.string());
        }
        writer.save(state_.metrics, true, [&](const Path& draft) { learner_.write(draft); });
        if (state_.finished()) {
            writer.finish();
        }
    }

    const TrainingRun& run_;
    detail::Start start_;
    const TextModel* base_to_copy_;  // one of our own may change, so an adapter keeps it
    detail::Learner learner_;
    TrainingState state_;
    BestWeights best_;
};

}  // namespace

std::optional<StoredRun> stored_run(const Path& folder) {
    const Path place = place_of_run(folder);
    if (!std::filesystem::exists(place / checkpoint_file)) {
        return std::nullopt;
    }
    StoredRun stored{place, {}, detail::completed(checkpoint_identity(place / checkpoint_file))};
    apply_recipe_file(stored.recipe, place / recipe_file);
    stored.recipe.training.minutes = 0;  // these two belong to a sitting, and not to the run
    stored.recipe.training.threads = 0;
    return stored;
}

std::optional<ModelFolder> origin_of(const TrainingRun& run) {
    const bool resumes = run.existing == Existing::resume && !run.folder.empty();
    if (const Path place = resumes ? place_of_run(run.folder) : Path();
        resumes && kind_of_folder(place) == FolderKind::adapter) {
        // The model that it names may have learned more since, and then its copy is the base.
        const bool is_named = run.init.empty() || kind_of_folder(run.init) == FolderKind::adapter ||
                              name_of_base(run.init, run.folder) == read_adaptation(place).base;
        return read_model_folder(place, is_named ? Path() : run.init);
    }
    if (run.init.empty()) {
        return std::nullopt;
    }
    ModelFolder origin = read_model_folder(run.init);
    require_apart(run.folder, origin);
    return origin;
}

TrainedModel train_model(const TrainingRun& run) {
    return train_model(run, origin_of(run));
}

TrainedModel train_model(const TrainingRun& run, const std::optional<ModelFolder>& origin) {
    require_valid(run.recipe);
    require(!run.train.target.empty() || (run.lesson && origin), "the training text has no lines");
    require(origin || run.recipe.lora == 0, "--lora adapts a trained model; name one with --init");
    if (origin) {
        require_shape_of(*origin, run.recipe);
    }
    const bool saves = run.hooks.team->rank() == 0 && !run.folder.empty();
    const auto lock = saves ? std::make_optional<FolderLock>(run.folder) : std::nullopt;
    const bool resumes = !run.folder.empty() && check_run_folder(run.folder, run.existing);
    const std::optional<StoredRun> stored = resumes ? stored_run(run.folder) : std::nullopt;

    Sitting sitting(run, detail::prepare(run, origin, stored), origin);
    if (stored) {
        sitting.resume(*stored);
    } else {
        sitting.start_anew(origin.has_value());
    }
    auto writer = saves ? std::make_optional<RunWriter>(run.folder, resumes) : std::nullopt;
    return sitting.train(writer ? &*writer : nullptr);
}

}  // namespace clearhead
