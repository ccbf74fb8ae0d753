// Chapter 40: mixtures of experts.
#include <ctime>

#include "29-own-gpt/scaling.hpp"
#include "by_hand.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/data_choice.hpp"
#include "clearhead/runs/recipe_files.hpp"
#include "clearhead/runs/run.hpp"
#include "clearhead/text/windows.hpp"
#include "common/experiment.hpp"
#include "common/numbers.hpp"
#include "loads.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

struct Contestant {
    std::string name;
    Size experts;
    double balance;
};

/// Two experts of half the width do the dense network's arithmetic.
Recipe recipe_for(const Contestant& contestant, const example::Experiment& experiment) {
    Recipe recipe = preset("text");
    recipe.model.max_length = 128;
    recipe.model.layer.experts = contestant.experts;
    recipe.model.layer.d_ff /= contestant.experts > 0 ? 2 : 1;
    recipe.training.balance = contestant.balance;
    recipe.training.threads = experiment.threads;
    recipe.training.micro_batch_tokens = 0;
    recipe.training.optimiser = OptimiserKind::adam;  // Muon's time would grow with the experts
    recipe.training.learning_rate = 4e-3;
    recipe.training.adam.weight_decay = 0.1;
    recipe.training.smoothing = 0;
    recipe.training.warmup = 50;
    recipe.keep = Keep::last;
    return recipe;
}

struct Timed {
    TrainedModel trained;
    double seconds;  // of processor time, from the first step on
};

Timed train_timed(const Recipe& recipe, const Corpus& text) {
    std::clock_t start = 0;
    const auto note_start = [&](const TrainingState& state) {
        start = state.step() == 1 ? std::clock() : start;
        return false;
    };
    TrainedModel trained = train_model(
        {.recipe = recipe, .train = text, .hooks = {.stop = note_start, .quiet = true}});
    return {std::move(trained), static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

/// A short trial tells how many steps each contestant can afford.
void show_contest(const Documents& text, double seconds, const example::Experiment& experiment) {
    example::Table table{
        {"model", "weights", "steps", "seconds", "bits per byte", "busiest", "idle"}};
    std::vector<Canvas> pictures;
    for (const Contestant& contestant :
         {Contestant{"dense", 0, 0}, {"8 experts", 8, 0.01}, {"no balance", 8, 0}}) {
        Recipe recipe = recipe_for(contestant, experiment);
        recipe.training.steps = 51;
        recipe.training.steps =
            1 + static_cast<Size>(seconds * 50 / train_timed(recipe, text.train).seconds);
        std::vector<double> bits;
        std::vector<double> times;
        std::vector<double> busiest;
        std::vector<double> idle;
        Size weights = 0;
        for (Size seed = experiment.seed; seed < experiment.seed + (experiment.full ? 3 : 1);
             ++seed) {
            tell("training: {}, seed {}", contestant.name, seed);
            recipe.training.seed = seed;
            const auto [trained, taken] = train_timed(recipe, text.train);
            const TextModel& model = trained.model;
            weights = model.model().parameters().count();
            times.push_back(taken);
            bits.push_back(ch29::held_out_bits(model, text, experiment.threads));
            if (contestant.experts > 0) {
                const Matrix loads = ch40::loads_on(
                    model, windows(text.valid.target, model.reader(), recipe.model.max_length));
                busiest.push_back(100 * row_max(loads));
                idle.push_back(static_cast<double>(
                    std::ranges::count_if(loads.storage(), [](Real load) { return load < 0.02; })));
                if (seed == experiment.seed) {
                    pictures.push_back(draw(HeatMap{.title = contestant.name,
                                                    .values = loads,
                                                    .x_label = "expert",
                                                    .y_label = "layer",
                                                    .numbers = true,
                                                    .limit = 1}));
                }
            }
        }
        const auto mean = [](const std::vector<double>& all, int decimals) {
            return all.empty() ? "" : format_number(example::over_seeds(all).mean, decimals);
        };
        table.push_back({contestant.name, std::to_string(weights),
                         std::to_string(recipe.training.steps), mean(times, 0),
                         example::spread_text(bits, 3),
                         busiest.empty() ? "" : mean(busiest, 0) + "%", mean(idle, 1)});
    }
    print_heading("At equal processor time");
    print_table(table);
    experiment.save("loads.svg", panels(pictures, 1).svg());
}

void show_published(const Path& folder, const example::Experiment& experiment) {
    const UsingProducts products({.threads = experiment.threads});
    const TextModel model = merged(read_model_folder(folder, {}, 8));
    const auto loads_on = [&](const char* file) {
        Examples some = windows({read_text(data_folder() / ".." / file)}, model.reader(), 256);
        some.resize(std::min<Size>(some.size(), 4));
        return ch40::loads_on(model, some);
    };
    const Matrix prose = loads_on("chapters/README.md");
    const Matrix code = loads_on("src/clearhead/decode/beam.cpp");
    example::Table table{{"prose against", "share of the routes that differ"}};
    table.push_back(
        {"other prose",
         example::spread_text(ch40::differences(prose, loads_on("chapters/closing.md")), 2)});
    table.push_back({"code", example::spread_text(ch40::differences(prose, code), 2)});
    print_heading("Prose and code");
    print_table(table);
    const auto picture = [](const char* title, const Matrix& loads) {
        return draw(HeatMap{
            .title = title, .values = loads, .x_label = "expert", .y_label = "layer", .limit = 1});
    };
    experiment.save("granite.svg",
                    panels({picture("Prose", prose), picture("Code", code)}, 1).svg());
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 40: mixtures of experts.");
    example::Experiment experiment;
    experiment.add_options(app, "Three seeds");
    std::string scores = "2 0 1";
    Size active = 2;
    double seconds = 40;
    std::vector<std::string> files;
    std::string model;
    app.add_option("--scores", scores, "The router's, in the worked example").show_default();
    app.add_option("--active", active, "How many of its three experts are chosen")
        .within(1, 3)
        .show_default();
    app.add_option("--seconds", seconds, "Of processor time, for each model")
        .within(1.0, 1e5)
        .show_default();
    app.add_option("--text", files, "Files to learn from (default: the book's pages)");
    app.add_option("--model", model, "A published model with experts, to look into")
        .existing_folder();
    app.footer("Example: ch40 --model \"$(./run model granite)\" --figures pictures");
    return run_program(app, argc, argv, [&] {
        experiment.prepare();
        if (!model.empty()) {
            show_published(model, experiment);
            return;
        }
        ch40::show_by_hand(example::parse_matrix(scores, "--scores"), active);
        if (!experiment.by_hand) {
            const DataChoice data{.train = {.text = files.empty() ? ch29::book_pages() : files}};
            show_contest(data.read_for_training(), seconds, experiment);
        }
    });
}
