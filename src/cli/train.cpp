#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <utility>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/interrupt.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/platform/threads.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/identity.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/runs/transfer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/train/progress.hpp"
#include "cli/commands.hpp"
#include "cli/lesson_options.hpp"
#include "cli/training_options.hpp"
#include "mpi/launch.hpp"

namespace clearhead::cli {
namespace {

struct TrainOptions {
    std::string out;
    DataChoice data;
    LessonChoice lesson;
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

using Origin = std::optional<ModelFolder>;

Edition edition_for(const std::optional<StoredRun>& stored) {
    return stored ? detail::edition_of(stored->identity) : Edition::current;
}

Size rank_of(const ModelFolder& origin) {
    return origin.adaptation ? origin.adaptation->rank : 0;
}

std::string default_preset(const TrainOptions& options, const Origin& origin) {
    if (const std::string& kind = options.lesson.kind; !kind.empty()) {
        require(origin || kind == "labelled", "--{} teaches a trained model; name one with --init",
                kind);
        return origin ? kind : "classifier";
    }
    if (origin && origin->published) {
        Recipe asked{.lora = rank_of(*origin)};
        apply_choices(options, asked);
        return asked.lora > 0 ? "lora" : "gentle";
    }
    if (origin) {
        return "fine-tune";
    }
    return options.data.built_in() ? "captions" : options.data.train.text.empty() ? "tiny" : "text";
}

/// A preset, or the settings of the run being resumed. With `--init`, the shape is that model's.
Recipe starting_recipe(const TrainOptions& options, const Origin& origin,
                       const std::optional<StoredRun>& stored) {
    if (stored && options.preset.empty()) {
        return stored->recipe;
    }
    Recipe recipe =
        preset(options.preset.empty() ? default_preset(options, origin) : options.preset,
               edition_for(stored));
    if (stored) {
        recipe.freeze = stored->recipe.freeze;
        recipe.lora = stored->recipe.lora;
    }
    if (!origin) {
        return recipe;
    }
    recipe = with_shape_of(origin->whole, recipe);
    if (origin->published && rank_of(*origin) > 0) {  // that adapter goes on learning
        recipe.lora = rank_of(*origin);
    }
    if (origin->published && recipe.architecture != Architecture::encoder_decoder) {
        // One window of its whole context would be larger than a batch, and take gigabytes.
        Size& window = recipe.model.max_length;
        const std::string& kind = options.lesson.kind;
        window = std::min<Size>(window, kind.empty() ? 128 : kind == "labelled" ? 256 : 512);
    }
    return recipe;
}

/// A published model has no use for the built-in corpus, nor for half of each pair.
void require_text_for(Architecture published, const DataChoice& data) {
    const bool plain = !data.train.text.empty() || !data.train.lines.empty();
    require(published != Architecture::encoder_only,
            "a published encoder learns only from --labelled FILE");
    require(published != Architecture::decoder_only || plain,
            "a published language model learns from --text FILE");
    require(published != Architecture::encoder_decoder || !(plain || data.built_in()),
            "a published encoder-decoder learns from pairs: --train-source and --train-target, or "
            "--train-pairs");
}

/// Settles the recipe, and reads the text. Without a preset, the corpus decides what the user has
/// not.
void complete(const TrainOptions& options, const Origin& origin, TrainingRun& run) {
    const std::optional<StoredRun> stored = options.resume ? stored_run(options.out) : std::nullopt;
    run.recipe = starting_recipe(options, origin, stored);
    const std::set<std::string> chosen = apply_choices(options, run.recipe);
    if (options.preset.empty() && !stored) {
        run.fit_except = chosen;
    }
    if (!options.lesson.kind.empty()) {
        read_lesson(options.lesson, options.data, run);
        return;
    }
    if (origin && origin->published) {
        require_text_for(run.recipe.architecture, options.data);
    }
    DataChoice data = options.data;
    data.require_fit(run.recipe);
    data.edition = edition_for(stored);
    Documents text = data.read_for_training(run.hooks.team->rank() != 0);
    run.train = std::move(text.train);
    run.valid = std::move(text.valid);
}

/// Changes with the settings, the starting weights and the training text, but not with the threads,
/// which may differ.
std::uint64_t fingerprint(const TrainingRun& run, const Origin& origin) {
    Recipe recipe = run.recipe;
    recipe.training.threads = 0;
    const std::uint64_t start = origin ? weights_fingerprint(origin->whole.model()) : 0;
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
    if (options.data.built_in() && !run.lesson) {
        tell("training on the built-in corpus of synthetic captions");
    }
    if (!options.init.empty()) {
        tell("the shape, the tokeniser and the starting weights are those of {}", options.init);
    }
    if (team.size() > 1) {
        tell("{} processes with {:.0f} threads in all", team.size(), threads[0]);
    }
}

void report(const TrainOptions& options, const TrainedModel& trained, Lesson* lesson,
            bool by_signal) {
    const TrainingState& state = trained.state;
    if (const auto bad = divergence(state.metrics); bad && state.finished()) {
        fail("{}", *bad);
    }
    if (const std::string more = lesson != nullptr && !by_signal ? lesson->report() : "";
        !more.empty()) {
        print_text(more + "\n");
    }
    const RecentMetrics whole = recent(state.metrics, state.step());
    fmt::print("{} steps in {} at {:.0f} {}/s, peak memory {:.0f} MB; the model is in {}\n",
               state.step(),
               format_duration(whole.seconds_per_step * static_cast<double>(state.step())),
               whole.tokens_per_second, lesson != nullptr ? lesson->unit : "tokens",
               peak_memory_mb(), trained.folder.string());
    if (trained.folder != options.out) {
        tell("the model in {} stays as it is until this run has finished", options.out);
    }
    if (!state.finished()) {
        const std::string advice = fmt::format(
            "saved after step {} of {}; to go on, repeat the command with --resume{}", state.step(),
            state.total_steps, options.overwrite ? " in place of --overwrite" : "");
        require(!by_signal, "interrupted and {}", advice);
        tell("stopped and {}", advice);
    }
}

void run_train(const TrainOptions& options, const Team& team) {
    catch_interrupts();
    TrainingRun run{.recipe = {},
                    .train = {},
                    .folder = options.out,
                    .hooks = {.team = &team},
                    .init = options.init};
    if (options.resume || options.overwrite) {
        run.existing = options.resume ? Existing::resume : Existing::overwrite;
    }
    const Origin origin = origin_of(run);
    complete(options, origin, run);
    if (team.size() > 1) {  // the fingerprint reads the whole corpus
        require_agreement(
            team, fingerprint(run, origin),
            "the ranks have different settings or text; all need the same command and "
            "the same files");
    }
    announce(options, run, team);
    run.hooks.stop = [&team, first = true](const TrainingState& now) mutable {  // before any saving
        require(!std::exchange(first, false) || !interrupted(),
                "interrupted before training had begun; nothing was written");
        require_agreement(team, now.step(),
                          "the ranks resumed from different steps; all must see one --out folder");
        return interrupted();
    };

    const TrainedModel trained = train_model(run, origin);
    std::array signals{static_cast<Real>(interrupted())};
    team.sum(signals);
    if (team.rank() == 0) {
        report(options, trained, run.lesson.get(), signals[0] > 0);
    }
}

}  // namespace

void add_train(CommandLine& app) {
    const auto options = std::make_shared<TrainOptions>();
    CommandLine command = app.add_subcommand(
        "train", "Train a translator, a language model, a classifier or an assistant");
    add_out_option(command, options->out, "DIR", "Folder for the model, checkpoint and curves");
    command
        .add_option("--preset", options->preset,
                    fmt::format("One of {} (default: the one that suits the data and --init)",
                                fmt::join(preset_names(), ", ")))
        .type_name("NAME");
    command.add_option("--config", options->config, "TOML file of settings, applied to the preset")
        .type_name("FILE");
    command
        .add_option("--init", options->init, "Start from this model's shape, tokeniser and weights")
        .type_name("DIR")
        .not_empty();
    command.add_flag("--resume", options->resume, "Carry on from the checkpoint, if there is one");
    command
        .add_flag("--overwrite", options->overwrite,
                  "Replace a model that is in the folder, once the run has finished")
        .excludes("--resume");
    add_data_options(command, options->data);
    add_lesson_options(command, options->lesson);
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
  clearhead train --init "$(./run model minilm)" --labelled messages.tsv --out runs/spam
  clearhead train --init "$(./run model smollm-base)" --lora 8 --chat answers.jsonl --out runs/chat
  clearhead train --init runs/chat --preferences pairs.jsonl --out runs/polite
  mpirun -n 2 clearhead train --out runs/shared)help");
    command.callback(
        [options] { run_as_team([&](const Team& team) { run_train(*options, team); }); });
}

}  // namespace clearhead::cli
