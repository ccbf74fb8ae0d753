// Chapter 25: a German-to-English model learns French from a thousand pairs.

#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <vector>

#include "25-transfer/contest.hpp"
#include "25-transfer/two_weights.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/table_files.hpp"
#include "clearhead/runs/data_choice.hpp"
#include "clearhead/train/freeze.hpp"
#include "common/opening.hpp"
#include "common/tables.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch25;

namespace {

constexpr const char* german_probe = "Eine Frau sitzt mit ihrem Hund auf einer Bank.";
constexpr const char* french_probe = "Une femme est assise sur un banc avec son chien.";

struct Options : example::Experiment {
    std::string data;
    Size pairs = 1000;
    Size steps = 0;
};

/// One way to get a translator, and what each of its seeds scored.
struct Entry {
    std::string name;
    std::optional<TranslationRun> run;  // none for the shipped model as it is
    Size seeds = 1;                     // with --full
    std::vector<Marks> marks = {};
    std::string translation = {};  // the first seed's, of the probe
};

void show_step() {
    print_heading("Three ways to treat b");
    const auto text = [](const Matrix& m) {
        return fmt::format("{:.2f} {:.2f}", m(0, 0), m(1, 0));
    };
    example::Table table = {{"b", "gradient length", "a after", "b after"}};
    for (const auto& [name, treatment] : {std::pair{"learns", Treatment::learns},
                                          {"has its gradient zeroed", Treatment::gradient_zeroed},
                                          {"is left out", Treatment::left_out}}) {
        const AfterStep after = one_step(treatment);
        table.push_back(
            {name, format_number(after.gradient_length, 0), text(after.a), text(after.b)});
    }
    print_table(table);
}

void show_shipped_model(const Translator& shipped) {
    print_heading("What is left to learn");
    example::Table table = {{"frozen", "numbers that learn"}};
    for (const std::string frozen : {"", "decoder", "embedding", "decoder,embedding"}) {
        table.push_back({frozen.empty() ? "nothing" : frozen,
                         std::to_string(without(shipped.model.parameters(), frozen).count())});
    }
    print_table(table);

    print_heading("French in the old vocabulary");
    example::Table cuts = {{"tokens", "pieces"}};
    for (const char* sentence : {german_probe, french_probe}) {
        const Labels pieces = shipped.tokenizer->pieces(shipped.tokenizer->encode(sentence));
        cuts.push_back({std::to_string(pieces.size()), fmt::format("{}", fmt::join(pieces, " "))});
    }
    print_table(cuts);
}

Task read_task(const Options& options) {
    print_heading("The text");
    fmt::print("\n");
    Task task{example::multi30k_or_built_in(options.data, "fr-en", "de-en")};
    task.text.train = first_pairs(task.text.train, options.pairs);
    if (task.text.built_in) {
        fmt::print(
            "It has no French, so the model adapts to the style of its synthetic captions.\n");
    } else {
        const Path folder = options.data.empty() ? data_folder() / "multi30k" : Path(options.data);
        task.german_valid = read_split(folder, "de-en", Split::valid);
        task.german_test = read_split(folder, "de-en", Split::test);
    }
    fmt::print("{} pairs to learn from, {} to validate on and {} to test on\n",
               task.text.train.source.size(), task.text.valid.source.size(),
               task.text.test.source.size());
    return task;
}

const char* probe_for(const Task& task) {
    return task.text.built_in ? german_probe : french_probe;
}

/// Trains the entry with its next seed, and marks the result.
void add_seed(Entry& entry, const Task& task, const Options& options, LinePlot* plot = nullptr) {
    const auto marked = [&](const Translator& translator) {
        if (entry.marks.empty()) {
            entry.translation = translator.translate({probe_for(task)}, {.width = 1}, 1).front();
        }
        entry.marks.push_back(mark(translator, task, options.threads));
    };
    if (!entry.run) {
        marked(load_translator(shipped_model_folder()));
        return;
    }
    TranslationRun run = *entry.run;
    run.recipe.training.seed = options.seed + entry.marks.size();
    run.recipe.training.threads = options.threads;
    run.recipe.training.steps = options.steps;
    if (plot != nullptr) {
        watch_both_tasks(run, task, *plot);
    }
    marked(train_translator(run).translator);
}

example::Table results(const std::vector<Entry>& entries, const Task& task) {
    const bool has_german = !task.german_test.source.empty();
    example::Table table = {
        {"model", "seeds", "loss per sentence", has_german ? "French BLEU" : "BLEU"}};
    if (has_german) {
        table[0].emplace_back("German BLEU");
    }
    for (const Entry& entry : entries) {
        std::vector<std::vector<double>> columns(has_german ? 3 : 2);
        for (const auto& [loss, bleu, german_bleu] : entry.marks) {
            columns[0].push_back(loss);
            columns[1].push_back(bleu);
            if (german_bleu) {
                columns[2].push_back(*german_bleu);
            }
        }
        table.push_back({entry.name, entry.run ? std::to_string(entry.marks.size()) : ""});
        for (const std::vector<double>& column : columns) {
            table.back().push_back(example::spread_text(column, 1));
        }
    }
    return table;
}

void show_results(const std::vector<Entry>& entries, const Task& task, const Options& options,
                  const std::string& file) {
    const example::Table table = results(entries, task);
    print_table(table);
    options.save(file, table_csv(table));
    example::Table translations = {{"source", probe_for(task)}};
    for (const Entry& entry : entries) {
        translations.push_back({entry.name, example::opening(entry.translation, 60)});
    }
    print_table(translations);
}

void run_chapter(const Options& options) {
    options.prepare();
    show_step();
    show_shipped_model(load_translator(shipped_model_folder()));
    if (options.by_hand) {
        return;
    }
    const Task task = read_task(options);
    const Corpus& pairs = task.text.train;

    print_heading("From nothing, or from German");
    std::vector<Entry> entries = {{"untouched", std::nullopt},
                                  {"from nothing", from_nothing(pairs), 3},
                                  {"fine-tuned", fine_tuning(pairs, ""), 3}};
    LinePlot plot{.title = "While all the weights are fine-tuned",
                  .x_label = "step",
                  .y_label = "BLEU on 100 validation pairs"};
    for (Entry& entry : entries) {
        add_seed(entry, task, options, &entry == &entries.back() ? &plot : nullptr);
    }
    show_results(entries, task, options, "transfer.csv");
    options.save("forgetting.svg", to_svg(plot));
    if (!options.full) {
        return;
    }

    print_heading("Freezing, and more seeds");
    entries.push_back({"decoder frozen", fine_tuning(pairs, "decoder"), 3});
    entries.push_back({"only the encoder", fine_tuning(pairs, "decoder,embedding")});
    for (Entry& entry : entries) {
        while (entry.marks.size() < entry.seeds) {
            add_seed(entry, task, options);
        }
    }
    show_results(entries, task, options, "freezing.csv");
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    CommandLine app("Chapter 25: fine-tuning the shipped model, against training from nothing.");
    options.add_options(app,
                        "Also freeze parts of the model, with three seeds: about seven minutes");
    app.add_option("--data", options.data,
                   "Folder with French, German and English, named as Multi30k is");
    app.add_option("--pairs", options.pairs, "How many pairs to learn from").within(1, 100'000'000);
    app.add_option("--steps", options.steps, "Train every model for this many steps")
        .within(1, 1'000'000);
    app.footer("Example: ch25 --pairs 300 --out runs/transfer");
    return run_program(app, argc, argv, [&] { run_chapter(options); });
}
