/// @file
/// Many training runs on the same text, which can be stopped and taken up again.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clearhead/report/plot.hpp"
#include "clearhead/runs/sweep_file.hpp"

namespace clearhead {

/// What `clearhead sweep` is asked to do.
struct Sweep {
    std::vector<SweepRun> runs;          ///< Trained one after another.
    Corpus train;                        ///< For every run.
    Corpus valid = {};                   ///< May be empty.
    Corpus test = {};                    ///< May be empty.
    Path folder = {};                    ///< Gets a model folder for each run. It must be named.
    std::function<bool()> stop = {};     ///< Asked after every step. True ends the sweep.
    bool quiet = false;                  ///< Show no progress.
    Edition edition = Edition::current;  ///< See edition_of_sweep().
};

/// How good a finished model is. The losses are per token, with no dropout and no smoothing.
struct Scores {
    Size parameters = 0;                    ///< How many numbers the model has.
    Size tokens = 0;                        ///< Target tokens trained on.
    double train_loss = 0;                  ///< On up to 1,000 pairs that it trained on.
    std::optional<double> valid_loss = {};  ///< If there is validation text.
    std::optional<double> test_loss = {};   ///< If there is test text.
    std::optional<double> bleu = {};        ///< Greedy, on the test text or else the validation.
    double seconds = 0;                     ///< On the clock, over the optimiser steps.
    Series training = {};                   ///< The batches' loss against the step.
    Series validation = {};                 ///< The validation loss against the step.
};

/// What became of a run.
struct SweepResult {
    std::string name;                   ///< The run's.
    std::optional<Scores> scores = {};  ///< If it has finished.
    double processor_seconds = 0;       ///< Spent in training it, over all threads and sittings.
    std::string failure = {};           ///< The error that ended it, or word that it diverged.
};

/// The run's folder within the sweep's. Whatever the name, it has only a-z, 0-9, - and _.
std::string run_folder_name(const std::string& name);

/// The edition of the sweep that has begun in this folder, or else the current one.
Edition edition_of_sweep(const Path& folder);

/// Checks every run, and then trains and marks those that have not finished before. A run whose
/// settings or text have changed since it began is refused. One that fails does not stop the
/// others. `after_each` is given the results so far whenever there is news.
std::vector<SweepResult> run_sweep(
    const Sweep& sweep,
    const std::function<void(const std::vector<SweepResult>&)>& after_each = {});

}  // namespace clearhead
