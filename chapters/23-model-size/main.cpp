// Chapter 23: five sizes of model, and why the large ones did worse.

#include <cstdlib>
#include <optional>
#include <string>

#include "23-model-size/counting.hpp"
#include "23-model-size/study.hpp"
#include "clearhead/platform/interrupt.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/table_files.hpp"
#include "clearhead/runs/sweep_report.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch23;

namespace {

struct Options : example::Experiment {
    std::string data;
    std::string runs;
    Size steps = 0;
};

/// Somewhere to train for a reader who keeps no models. It is removed at the end.
struct TemporaryFolder {
    TemporaryFolder() {
        require(mkdtemp(name.data()) != nullptr, "cannot create a folder like {}", name);
    }
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(name, ignored);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::string name = std::filesystem::temp_directory_path() / "clearhead-ch23-XXXXXX";
};

void show_sizes() {
    print_heading("Counting parameters");
    example::Table table = {{"model", "encoder layer", "decoder layer", "table", "total"}};
    for (const std::string file : {"quarter-width.toml", "full-width.toml"}) {
        for (const SweepRun& run : read_sweep_file(data_folder() / "sweeps" / file).runs) {
            const auto [encoder, decoder, embedding, total] = count_parameters(run.recipe.model);
            if (table.back().front() != run.group) {
                table.push_back({run.group, std::to_string(encoder), std::to_string(decoder),
                                 std::to_string(embedding), std::to_string(total)});
            }
        }
    }
    print_table(table);
}

void show_guessers() {
    print_heading("Guessing without the source");
    enum Word : TokenId { un = special_tokens, chien, chat, court, vocabulary };
    const Examples pairs = {{.source = {}, .target = {un, chien, court, end_id}},
                            {.source = {}, .target = {un, chat, court, end_id}}};
    const BlindLosses losses = blind_losses(pairs, pairs, vocabulary, 0);
    fmt::print("\n  un chien court </s>\n  un chat court </s>\n");
    print_table({{"a guesser that knows", "loss"},
                 {"nothing", format_number(losses.uniform, 4)},
                 {"how common each token is", format_number(losses.frequencies, 4)},
                 {"the token before", format_number(losses.previous, 4)}});
}

Study train_and_show(const Options& options, Sweep sweep, const std::string& name,
                     const Path& folder) {
    sweep.folder = folder;
    sweep.stop = interrupted;
    Study study = carry_out(sweep);
    fmt::print("\n{} training pairs; {} steps and about {} target tokens for each model\n",
               sweep.train.source.size(), sweep.runs.front().recipe.training.steps,
               study.groups.front().scores.front().tokens);
    print_table(score_table(study));
    if (const example::Table seeds = seed_table(study); seeds.size() > 1) {
        print_table(seeds);
    }
    options.save(name + ".csv", table_csv(sweep_table(study.results)));
    return study;
}

void show_few_pairs(const Options& options, const example::Splits& text, const Path& folder) {
    print_heading("A chance to overfit");
    Sweep sweep = load_sweep("few-pairs", text, options, options.steps);
    sweep.valid = first_pairs(sweep.valid, 200);  // marking should not take longer than training
    sweep.test = first_pairs(sweep.test, 200);
    const Study study = train_and_show(options, sweep, "few-pairs", folder / "few-pairs");
    print_table(against_guessers(study).guessers);

    LinePlot plot{.title = "On a few pairs", .x_label = "step", .y_label = "loss"};
    for (const Group& group : study.groups) {
        const Scores& scores = group.scores.front();
        plot.series.push_back({group.name + ": training", scores.training.x, scores.training.y});
        plot.series.push_back(
            {group.name + ": validation", scores.validation.x, scores.validation.y});
    }
    options.save("few-pairs.svg", to_svg(plot));
}

void show_sweep(const Options& options, const example::Splits& text, const Path& folder,
                const std::string& name, const std::string& title) {
    print_heading(title);
    const Study study =
        train_and_show(options, load_sweep(name, text, options, options.steps), name, folder);
    Comparison comparison = against_guessers(study);
    comparison.plot.title = title;
    options.save(name + ".svg", to_svg(comparison.plot));

    print_heading("Is the source used? " + title);
    fmt::print("\nThe first seed's validation loss, and its translation of \"{}\"\n", probe);
    print_table(source_table(study));
    if (name == "quarter-width") {
        print_table(comparison.guessers);
    }
}

void run_chapter(const Options& options) {
    options.prepare();
    show_sizes();
    show_guessers();
    if (options.by_hand) {
        return;
    }
    print_heading("The text");
    fmt::print("\n");
    const example::Splits text = example::multi30k_or_built_in(options.data, "en-fr", "en-de");
    const auto temporary =
        options.runs.empty() ? std::make_optional<TemporaryFolder>() : std::nullopt;
    const Path folder = temporary ? temporary->name : options.runs;
    catch_interrupts();
    if (options.full) {
        show_sweep(options, text, folder, "quarter-width", "Five sizes");
        show_sweep(options, text, folder, "controls", "Controls");
    }
    show_few_pairs(options, text, folder);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 23: does a large model overfit, or does it fail to train?");
    options.add_options(app, "Also train the five sizes and the controls: about half an hour");
    app.add_option("--data", options.data, "Folder with English and French, named as Multi30k is");
    app.add_option("--runs", options.runs, "Keep the models here, and go on from those it has");
    app.add_option("--steps", options.steps, "Train every model for this many steps")
        .within(1, 1'000'000);
    app.footer("Example: ch23 --full --runs runs/model-size --out runs/tables");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
