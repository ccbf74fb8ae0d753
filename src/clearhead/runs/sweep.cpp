#include "clearhead/runs/sweep.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ctime>
#include <map>
#include <set>
#include <tuple>

#include "clearhead/platform/folder_lock.hpp"
#include "clearhead/report/curves.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/evaluation.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/runs/sweep_ledger.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/freeze.hpp"
#include "clearhead/train/gradients.hpp"

namespace clearhead {

namespace {

using detail::Ledger;

Path folder_of(const Sweep& sweep, const SweepRun& run) {
    return sweep.folder / run_folder_name(run.name);
}

bool asked_to_stop(const Sweep& sweep) {
    return sweep.stop && sweep.stop();
}

double processor_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

std::string fingerprint(const Corpus& corpus) {
    return detail::with_fingerprint(
        fmt::format("{} pairs", corpus.source.size()),
        mix(mix(0, join_lines(corpus.source)), join_lines(corpus.target)));
}

/// The text, and every setting that a row of the table depends on. That includes the run's length.
RunIdentity identity_of(Recipe recipe, RunIdentity identity) {
    for (const Setting& setting : settings_of(recipe)) {
        if (!setting.may_change || setting.name == "steps" || setting.name == "epochs" ||
            setting.name == "keep") {
            identity[setting.name] = setting.get();
        }
    }
    return identity;
}

/// The notes that an earlier sitting left about this very run, or else new ones.
Ledger open_ledger(const Path& folder, const std::string& name, const RunIdentity& identity) {
    const std::optional<Ledger> earlier = detail::read_ledger(folder);
    if (!earlier) {
        for (const char* file : {"checkpoint.safetensors", "model.safetensors", "config.json"}) {
            require(!std::filesystem::exists(folder / file),
                    "{} holds a model that is no part of a sweep", folder.string());
        }
        check_run_folder(folder, Existing::refuse);
        return {identity, {.name = name}};
    }
    const std::vector<std::string> changes =
        differences(detail::completed(earlier->identity), identity);
    require(changes.empty(), "it has changed since it began: {}; rename it, or delete {}",
            fmt::join(changes, "; "), folder.string());
    return *earlier;
}

/// Tries all that comes before a run's first step, so that a mistake in the last run is not found
/// hours after the first began. Most runs share a tokeniser, which is learned only once.
class Rehearsal {
  public:
    explicit Rehearsal(const Corpus& train) : train_(train) {}

    void check(const Recipe& recipe) {
        require_valid(recipe);
        const TrainingTask& task = task_for(recipe);
        const ModelConfig& shape = recipe.model;
        Size& tokens = vocabularies_[{recipe.architecture, recipe.tokenizer, shape.vocabulary,
                                      shape.max_length}];
        if (tokens == 0) {
            const Corpus text = as_read_by(recipe.tokenizer, train_);
            const auto tokenizer =
                learn_tokenizer(recipe.tokenizer, task.tokenizer_text(text), shape.vocabulary);
            require(!task.examples(text, *tokenizer, shape.max_length).examples.empty(),
                    "every training pair has a side that is empty or over {} tokens",
                    shape.max_length);
            tokens = tokenizer->size();
        }
        const TextModel untrained{task.untrained(recipe, tokens)};
        without(untrained.model().parameters(), recipe.freeze);  // which refuses an unknown part
    }

  private:
    const Corpus& train_;
    std::map<std::tuple<Architecture, TokenizerKind, Size, Size>, Size> vocabularies_;
};

/// One ledger for each run. Nothing is written until all have passed.
std::vector<Ledger> check_runs(const Sweep& sweep) {
    require(!sweep.folder.empty(), "a sweep needs a folder");
    require(!sweep.train.source.empty(), "the training text has no lines");
    const RunIdentity text = {
        {"the training text", fingerprint(sweep.train)},
        {"the validation text", fingerprint(sweep.valid)},
        {"the test text", fingerprint(sweep.test)},
        {detail::edition_key, std::to_string(static_cast<int>(sweep.edition))}};
    Rehearsal rehearsal(sweep.train);
    std::set<Path> folders;
    std::vector<Ledger> ledgers;
    for (const SweepRun& run : sweep.runs) {
        try {
            const Path folder = folder_of(sweep, run);
            require(folders.insert(folder).second, "another run has that name");
            ledgers.push_back(open_ledger(folder, run.name, identity_of(run.recipe, text)));
            if (!ledgers.back().result.scores) {
                rehearsal.check(run.recipe);
            }
        } catch (const Error& error) {
            fail("run '{}': {}", run.name, error.what());
        }
    }
    return ledgers;
}

Scores mark(const Sweep& sweep, const TrainedModel& trained) {
    const Recipe& recipe = trained.recipe;
    const TrainingTask& task = task_for(recipe);
    const Model& model = trained.model.model();
    const Size threads = recipe.training.threads;
    const auto examples_of = [&](const Corpus& text) {
        return task
            .examples(as_read_by(recipe.tokenizer, text), *trained.model.tokenizer,
                      recipe.model.max_length)
            .examples;
    };
    const auto loss_on = [&](const Corpus& text) -> std::optional<double> {
        const Examples examples = examples_of(text);
        return examples.empty() ? std::nullopt
                                : std::optional(validation_loss(model, examples, threads));
    };
    const Examples met = examples_met(examples_of(sweep.train), recipe.training);
    Scores scores{.parameters = model.parameters().count(),
                  .train_loss = validation_loss(model, met, threads),
                  .valid_loss = loss_on(sweep.valid),
                  .test_loss = loss_on(sweep.test),
                  .training = training_curve(trained.state.metrics, 50),
                  .validation = validation_curve(trained.state.metrics)};
    require(std::isfinite(scores.train_loss), "training diverged at its last step");
    const Corpus& held_out = sweep.test.source.empty() ? sweep.valid : sweep.test;
    if (!held_out.source.empty()) {
        scores.bleu = task.bleu(trained.model, held_out, threads);
    }
    for (const StepMetrics& step : trained.state.metrics) {
        scores.tokens += step.tokens;
        scores.seconds += step.seconds;
    }
    return scores;
}

/// Trains a run from wherever it stands. Its scores are written last, and say that it is done.
void carry_on(const Sweep& sweep, const SweepRun& run, Ledger& ledger) {
    const Path folder = folder_of(sweep, run);
    detail::write_ledger(folder, ledger);
    const double start = processor_seconds() - ledger.result.processor_seconds;
    const auto note_time = [&](const TrainingState&) {
        ledger.result.processor_seconds = processor_seconds() - start;
        detail::write_ledger(folder, ledger);
    };
    const auto stop = [&](const TrainingState&) { return asked_to_stop(sweep); };
    const TrainedModel trained = train_model(
        {.recipe = run.recipe,
         .train = sweep.train,
         .valid = sweep.valid,
         .folder = folder,
         .existing = Existing::resume,
         .hooks = {.stop = stop, .save = note_time, .quiet = sweep.quiet},
         .fit_except = sweep.edition == Edition::first ? std::nullopt : run.fit_except});
    if (trained.state.finished()) {
        ledger.result.scores = mark(sweep, trained);
        ledger.result.failure = divergence(trained.state.metrics).value_or("");
        detail::write_ledger(folder, ledger);
    }
}

std::vector<SweepResult> results_of(const std::vector<Ledger>& ledgers) {
    std::vector<SweepResult> results(ledgers.size());
    std::ranges::transform(ledgers, results.begin(), &Ledger::result);
    return results;
}

}  // namespace

std::string run_folder_name(const std::string& name) {
    constexpr Size longest = 48;
    std::string plain;
    for (const unsigned char c : name.substr(0, longest)) {
        if (c < 128 && (std::isalnum(c) != 0 || c == '_')) {
            plain += static_cast<char>(std::tolower(c));
        } else if (!plain.empty() && plain.back() != '-') {
            plain += '-';
        }
    }
    if (plain == name && !name.empty()) {
        return plain;
    }
    // Different names may have come out alike, so a hash keeps them apart.
    const bool needs_hyphen = !plain.empty() && plain.back() != '-';
    return fmt::format("{}{}{:08x}", plain, needs_hyphen ? "-" : "", mix(0, name) >> 32U);
}

Edition edition_of_sweep(const Path& folder) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (const std::optional<Ledger> ledger = detail::read_ledger(entry.path())) {
            return detail::edition_of(detail::completed(ledger->identity));
        }
    }
    return Edition::current;
}

std::vector<SweepResult> run_sweep(
    const Sweep& sweep, const std::function<void(const std::vector<SweepResult>&)>& after_each) {
    std::vector<Ledger> ledgers = check_runs(sweep);
    const FolderLock lock(sweep.folder);
    for (Size i = 0; i < ledgers.size() && !asked_to_stop(sweep); ++i) {
        const bool done = ledgers[i].result.scores.has_value();
        if (!sweep.quiet) {
            tell("run {} of {}: {}{}", i + 1, ledgers.size(), sweep.runs[i].name,
                 done ? " (finished earlier)" : "");
        }
        try {
            if (!done) {
                carry_on(sweep, sweep.runs[i], ledgers[i]);
            }
        } catch (const Error& error) {  // that a run diverges is a result too
            ledgers[i].result.failure = error.what();
        }
        if (after_each) {
            after_each(results_of(ledgers));
        }
    }
    return results_of(ledgers);
}

}  // namespace clearhead
