#include "clearhead/runs/sweep.hpp"

#include <fmt/ranges.h>

#include <memory>

#include "clearhead/platform/interrupt.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/sweep_report.hpp"
#include "clearhead/tensor/error.hpp"
#include "cli/commands.hpp"
#include "cli/training_options.hpp"

namespace clearhead::cli {
namespace {

struct SweepOptions {
    std::string file;
    std::string out;
    DataChoice data;
    bool names_pair = false;
    SettingFlags settings;
};

/// The flags' text, or else the file's, or else the built-in corpus.
DataChoice choose_data(const SweepOptions& options, const SweepFile& file) {
    options.data.require_training_text();
    DataChoice data = options.data.built_in() ? file.data : options.data;
    data.layout = options.data.layout;
    data.pair = options.names_pair ? options.data.pair : file.data.pair;
    if (options.data.built_in() && !file.built_in_pair.empty() && !data.folder.empty() &&
        !std::filesystem::exists(data.folder)) {
        tell("there is no {} (./run data fetches Multi30k)", data.folder);
        data = {.pair = options.names_pair ? options.data.pair : file.built_in_pair};
    }
    if (data.built_in()) {
        tell("training on the built-in corpus of synthetic captions, {}", data.pair);
    }
    return data;
}

Sweep choose_sweep(const SweepOptions& options) {
    const Edition edition = edition_of_sweep(options.out);
    SweepFile file =
        read_sweep_file(options.file, options.data.train.text.empty() ? "tiny" : "text", edition);
    for (SweepRun& run : file.runs) {
        for (const auto& [name, value] : options.settings) {
            require(name != "seed" || run.name == run.group,
                    "--seed cannot override the list of seeds that '{}' has", run.group);
            set_setting(run.recipe, name, value);
            if (run.fit_except) {
                run.fit_except->insert(name);
            }
        }
    }
    DataChoice data = choose_data(options, file);
    data.format = options.data.format;
    data.edition = edition;
    for (const SweepRun& run : file.runs) {
        data.require_fit(run.recipe);
    }
    const Documents text = data.read_for_training();
    return {.runs = file.runs,
            .train = first_pairs(text.train, file.first_pairs),
            .valid = text.valid,
            .test = data.read(Split::test),
            .folder = options.out,
            .stop = interrupted,
            .edition = data.edition};
}

void report_sweep(const SweepOptions& options, const std::vector<SweepResult>& results) {
    fmt::print("{}", format_table(sweep_table(results)));
    tell("results.csv, results.md and curves.svg are in {}", options.out);
    std::vector<std::string> failures;
    Size finished = 0;
    for (const SweepResult& result : results) {
        finished += result.scores ? 1 : 0;
        if (!result.failure.empty()) {
            failures.push_back(fmt::format("run '{}' failed: {}", result.name, result.failure));
        }
    }
    require(failures.empty(), "{}", fmt::join(failures, "; "));
    if (finished < results.size()) {
        const std::string advice = fmt::format(
            "with {} of {} runs finished; to go on, repeat the command", finished, results.size());
        require(!interrupted(), "interrupted {}", advice);
        tell("stopped {}", advice);
    }
}

void run_sweep_command(const SweepOptions& options) {
    catch_interrupts();
    require_sweep_report_replaceable(options.out);
    const Sweep sweep = choose_sweep(options);
    warn_about_blas();
    const auto save = [&](const std::vector<SweepResult>& now) { save_sweep_report(sweep, now); };
    const std::vector<SweepResult> results = run_sweep(sweep, save);
    save(results);  // even if it was stopped before its first run
    report_sweep(options, results);
}

}  // namespace

void add_sweep(CommandLine& app) {
    const auto options = std::make_shared<SweepOptions>();
    CommandLine command = app.add_subcommand("sweep", "Train a list of models, and compare them");
    command.add_option("file", options->file, "TOML file of shared settings and [[run]] tables")
        .type_name("FILE")
        .required();
    add_out_option(command, options->out, "DIR",
                   "Folder for the models, the tables and the curves");
    add_data_options(command, options->data);
    add_held_out_options(command, "test", options->data.test);
    add_setting_options(command, options->settings, "Settings (these override every run's)");
    command.footer(R"(Repeat the command to go on with a sweep that was stopped. A sweep file:
  preset = "captions"
  epochs = 2
  [[run]]
  name = "narrow"
  d_model = 32
  [[run]]
  name = "deep"
  layers = 4
  seeds = [1, 2, 3]

Examples:
  clearhead sweep data/sweeps/quarter-width.toml --out runs/model-size
  clearhead sweep mine.toml --train-source my.de --train-target my.en --out runs/mine)");
    command.callback([options, command] {
        options->names_pair = command.option("--pair").given();
        run_sweep_command(*options);
    });
}

}  // namespace clearhead::cli
