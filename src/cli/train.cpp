#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <utility>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/interrupt.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/runs/fitting.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/progress.hpp"
#include "cli/commands.hpp"
#include "cli/training_options.hpp"
#include "mpi/launch.hpp"

namespace clearhead::cli {
namespace {

struct TrainOptions {
    std::string out;
    DataChoice data;
    std::string init;
    std::string preset;
    std::string config;
    bool resume = false;
    bool overwrite = false;
    SettingFlags settings;
};

/// Applies the config file and then the flags, and returns the names of the settings they give.
std::set<std::string> apply_choices(const TrainOptions& options, Recipe& recipe) {
    std::set<std::string> chosen;
    if (!options.config.empty()) {
        chosen = apply_recipe_file(recipe, options.config);
    }
    for (const auto& [name, value] : options.settings) {
        set_setting(recipe, name, value);
        chosen.insert(name);
    }
    return chosen;
}

bool starts_from_published(const TrainOptions& options) {
    return !options.init.empty() && is_published(base_of(options.init));
}

std::string default_preset(const TrainOptions& options) {
    if (starts_from_published(options)) {
        Recipe asked;
        apply_choices(options, asked);
        return asked.lora > 0 ? "lora" : "gentle";
    }
    if (!options.init.empty()) {
        return "fine-tune";
    }
    return options.data.built_in() ? "captions" : options.data.train.text.empty() ? "tiny" : "text";
}

/// A preset, or the settings of the run being resumed. With `--init`, the shape is that model's.
Recipe starting_recipe(const TrainOptions& options, const std::optional<Recipe>& saved) {
    if (saved && options.preset.empty()) {
        return *saved;
    }
    Recipe recipe = preset(options.preset.empty() ? default_preset(options) : options.preset);
    if (saved) {
        recipe.freeze = saved->freeze;
        recipe.lora = saved->lora;
    }
    if (options.init.empty()) {
        return recipe;
    }
    recipe = with_shape_of(open_model(options.init), recipe);
    if (starts_from_published(options) && recipe.architecture == Architecture::decoder_only) {
        // One window of its whole context would be larger than a batch, and take gigabytes.
        Size& window = recipe.model.max_length;
        window = std::min(window, preset("text").model.max_length);
    }
    return recipe;
}

/// A published model has no use for the built-in corpus, nor for half of each pair.
void require_text_for(Architecture published, const DataChoice& data) {
    const bool plain = !data.train.text.empty() || !data.train.lines.empty();
    require(published != Architecture::decoder_only || plain,
            "a published language model learns from --text FILE");
    require(published != Architecture::encoder_decoder || !(plain || data.built_in()),
            "a published encoder-decoder learns from pairs: --train-source and --train-target, or "
            "--train-pairs");
}

/// That, with the user's choices. Without a preset, the corpus decides the rest.
void choose_recipe(const TrainOptions& options, TrainingRun& run) {
    const std::optional<Recipe> saved =
        options.resume ? recipe_to_resume(options.out) : std::nullopt;
    run.recipe = starting_recipe(options, saved);
    const std::set<std::string> chosen = apply_choices(options, run.recipe);
    if (starts_from_published(options)) {
        require_text_for(run.recipe.architecture, options.data);
    }
    options.data.require_fit(run.recipe);
    if (options.preset.empty() && !saved && !starts_from_published(options)) {
        run.fit_except = chosen;
    }
}

void read_data(const TrainOptions& options, TrainingRun& run, bool quiet) {
    Documents text = options.data.read_for_training(quiet);
    run.train = std::move(text.train);
    run.valid = std::move(text.valid);
    if (!options.data.train.text.empty() && run.fit_except) {
        std::set<std::string> kept = *std::exchange(run.fit_except, std::nullopt);
        if (!options.init.empty()) {
            kept.insert("vocabulary");
            if (!kept.contains("epochs") && !kept.contains("steps")) {  // a text may be very long
                run.recipe.training.steps = preset("text").training.steps;
            }
        }
        run.recipe = fitted_to_text(run.recipe, total_bytes(run.train.target), kept);
    }
}

/// Changes with the settings, the starting weights and the training text, but not with the threads,
/// which may differ.
std::uint64_t fingerprint(const TrainingRun& run) {
    Recipe recipe = run.recipe;
    recipe.training.threads = 0;
    const std::uint64_t start =
        run.init.empty() ? 0 : weights_fingerprint(open_model(run.init).model());
    return mix(mix(mix(start, recipe_toml(recipe)), join_lines(run.train.source)),
               join_lines(run.train.target));
}

void announce(const TrainOptions& options, const TrainingRun& run, const Team& team) {
    std::array threads{static_cast<Real>(thread_count(run.recipe.training.threads))};
    team.sum(threads);
    if (team.rank() != 0) {
        return;
    }
    warn_about_blas();
    if (options.data.built_in()) {
        fmt::print(stderr, "training on the built-in corpus of synthetic captions\n");
    }
    if (!options.init.empty()) {
        fmt::print(stderr, "the shape, the tokeniser and the starting weights are those of {}\n",
                   options.init);
    }
    if (team.size() > 1) {
        fmt::print(stderr, "{} processes with {:.0f} threads in all\n", team.size(), threads[0]);
    }
}

void report(const TrainOptions& options, const TrainingState& state, bool by_signal) {
    if (const auto bad = divergence(state.metrics); bad && state.finished()) {
        fail("{}", *bad);
    }
    const RecentMetrics whole = recent(state.metrics, state.step());
    fmt::print("{} steps in {} at {:.0f} tokens/s, peak memory {:.0f} MB; the model is in {}\n",
               state.step(),
               format_duration(whole.seconds_per_step * static_cast<double>(state.step())),
               whole.tokens_per_second, peak_memory_mb(), options.out);
    if (!state.finished()) {
        const std::string advice = fmt::format(
            "saved after step {} of {}; to go on, repeat the command with --resume{}", state.step(),
            state.total_steps, options.overwrite ? " in place of --overwrite" : "");
        require(!by_signal, "interrupted and {}", advice);
        fmt::print(stderr, "stopped and {}\n", advice);
    }
}

void run_train(const TrainOptions& options, const Team& team) {
    TrainingRun run{.recipe = {},
                    .train = {},
                    .folder = options.out,
                    .hooks = {.team = &team},
                    .init = options.init};
    choose_recipe(options, run);
    read_data(options, run, team.rank() != 0);
    if (options.resume || options.overwrite) {
        run.existing = options.resume ? Existing::resume : Existing::overwrite;
    }
    if (team.size() > 1) {  // the fingerprint reads the whole corpus
        require_agreement(
            team, fingerprint(run),
            "the ranks have different settings or text; all need the same command and "
            "the same files");
    }
    announce(options, run, team);
    catch_interrupts();
    run.hooks.stop = [&team, first = true](const TrainingState& now) mutable {  // before any saving
        require(!std::exchange(first, false) || !interrupted(),
                "interrupted before training had begun; nothing was written");
        require_agreement(team, now.step(),
                          "the ranks resumed from different steps; all must see one --out folder");
        return interrupted();
    };

    const TrainingState state = train_model(run).state;
    std::array signals{static_cast<Real>(interrupted())};
    team.sum(signals);
    if (team.rank() == 0) {
        report(options, state, signals[0] > 0);
    }
}

}  // namespace

void add_train(CLI::App& app) {
    const auto options = std::make_shared<TrainOptions>();
    CLI::App& command =
        *app.add_subcommand("train", "Train a translator, a language model, or an encoder");
    add_out_option(command, options->out, "DIR", "Folder for the model, checkpoint and curves");
    command
        .add_option(
            "--preset", options->preset,
            fmt::format("One of {} (default: lora or gentle for a published model, fine-tune with "
                        "any other --init, captions for the built-in corpus, text with --text, "
                        "else tiny, fitted to a small corpus)",
                        fmt::join(preset_names(), ", ")))
        ->type_name("NAME");
    command.add_option("--config", options->config, "TOML file of settings, applied to the preset")
        ->type_name("FILE");
    command
        .add_option("--init", options->init, "Start from this model's shape, tokeniser and weights")
        ->type_name("DIR")
        ->check(
            [](const std::string& name) { return name.empty() ? "it must name a folder" : ""; });
    command.add_flag("--resume", options->resume, "Carry on from the checkpoint, if there is one");
    command.add_flag("--overwrite", options->overwrite, "Replace a model that is in the folder")
        ->excludes("--resume");
    add_data_options(command, options->data);
    add_setting_options(command, options->settings,
                        "Settings (these override the preset and the config file)");
    command.footer(
        R"help(Without any training text, the built-in synthetic corpus is used.

Examples:
  clearhead train --out runs/captions
  clearhead train --data data/multi30k --pair de-en --preset tiny --out runs/tiny
  clearhead train --train-source my.de --train-target my.en --layers 2 --epochs 20 --out runs/mine
  clearhead train --train-pairs deu.txt --columns 2,1 --out runs/tatoeba
  clearhead train --text book.txt --out runs/book
  clearhead train --architecture decoder-only --train-lines my.en --out runs/lines
  clearhead train --out runs/captions --resume
  clearhead train --init data/models/de-en --freeze decoder --out runs/adapted
  clearhead train --init "$(./run model gpt2)" --lora 8 --text book.txt --out runs/style
  mpirun -n 2 clearhead train --out runs/shared)help");
    command.callback(
        [options] { run_as_team([&](const Team& team) { run_train(*options, team); }); });
}

}  // namespace clearhead::cli
