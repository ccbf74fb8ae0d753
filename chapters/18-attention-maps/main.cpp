// Chapter 18: what does "it" look at, and does the looking matter?

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <vector>

#include "18-attention-maps/interventions.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/report/plot.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/report/viewer.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch18;

namespace {

constexpr BeamSettings greedy{.width = 1};
constexpr std::array<Site, 3> sites = {{{false, 0}, {false, 1}, {true, 0}}};

Story too(std::string_view adjective) {
    return story("animal", "street", adjective);
}

std::string name_of(Site site) {
    return site.cross ? "Cross-attention" : fmt::format("Encoder layer {}", site.layer);
}

std::vector<Size> first_numbers(Size count) {
    std::vector<Size> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

std::string percent(double share) {
    return fmt::format("{:.1f}%", 100 * share);
}

/// The source tokens without their word-boundary marks.
Labels words_of(const Translator& translator, const Encoded& encoded) {
    Labels words;
    for (const TokenId id : encoded.source) {
        words.push_back(id == end_id ? "</s>" : translator.tokenizer->decode({id}));
    }
    return words;
}

/// The held-out stories of our sentence's form, in which each kind of word keeps its row.
Stories survey() {
    Stories stories = held_out_stories();
    std::erase_if(stories, [](const Story& s) { return s.reason_first || s.full_stop; });
    return stories;
}

void show_accuracy(const Translator& translator) {
    print_heading("Held-out sentences");
    const Stories stories = held_out_stories();
    const Marks marks = mark(stories, translator.translate(corpus_of(stories).source, greedy));
    const auto by_rule = std::ranges::count_if(
        stories, [](const Story& s) { return s.gender_of_it() == s.animal.gender; });
    const auto count = static_cast<double>(stories.size());
    fmt::print("\n{} synthetic sentences, about pairs of nouns that training never saw together:\n",
               stories.size());
    print_table({{"measure", "right"},
                 {"the model's pronoun", percent(marks.pronouns / count)},
                 {"the model's whole sentence", percent(marks.sentences / count)},
                 {"always the animal's pronoun", percent(by_rule / count)}});
    for (const std::string& line : {too("tired").english(), too("wide").english()}) {
        fmt::print("\n  {}\n  {}\n", line, translator.translate({line}, greedy).front());
    }
}

Labels with_probabilities(Labels cells, const Matrix& probabilities) {
    for (Size gender = 0; gender < pronouns.size(); ++gender) {
        cells.push_back(format_number(probabilities(0, gender), 2));
    }
    return cells;
}

void show_swaps(const Translator& translator) {
    print_heading("Swapping words");
    std::vector<Labels> table = {{"animal", "place", "too", "right", "P(er)", "P(sie)", "P(es)"}};
    for (const char* adjective : {"tired", "wide"}) {
        for (const Story& s : {too(adjective), story("dog", "street", adjective),
                               story("animal", "river", adjective)}) {
            const Encoded encoded(translator, s);
            table.push_back(with_probabilities(
                {std::string(s.animal.english), std::string(s.place.english), adjective,
                 std::string(pronouns[s.gender_of_it()])},
                pronoun_probabilities(translator, encoded, memory_of(translator, encoded))));
        }
    }
    print_table(table);
}

/// The word with the head's largest weight in one story, and that weight.
std::string favourite(const Translator& translator, const Story& s, Site site, Size head) {
    const Encoded encoded(translator, s);
    const Matrix weights = weights_from_it(translator.model, encoded, site);
    const Size word = row_argmax(row(weights, head));
    return fmt::format("{} {:.2f}", words_of(translator, encoded)[word], weights(head, word));
}

void show_heads(const Translator& translator, Site site) {
    print_heading(name_of(site));
    const Stories stories = survey();
    const Habits habits = habits_of(translator, stories, site);
    const Encoded tired(translator, too("tired"));
    Labels roles = words_of(translator, tired);
    roles[tired.animal] = "ANIMAL";
    roles[tired.place] = "PLACE";
    roles[tired.adjective] = "ADJECTIVE";

    const std::vector<Size> heads = first_numbers(translator.model.config().layer.heads);
    std::vector<Labels> table = {
        {"head", "too tired", "too wide", "animal meant", "place meant", "tracking", "silenced"}};
    for (const Size head : heads) {
        table.push_back({std::to_string(head), favourite(translator, too("tired"), site, head),
                         favourite(translator, too("wide"), site, head),
                         describe(row(habits.meaning_animal, head), roles),
                         describe(row(habits.meaning_place, head), roles),
                         format_number(tracking(habits, head), 2),
                         percent(pronoun_accuracy(silenced(translator, site, {head}), stories))});
    }
    fmt::print("\nWhere each head looks from {}:\n",
               site.cross ? "the row that writes the pronoun" : "\"it\"");
    print_table(table);
    fmt::print(
        "\nOf {} held-out pronouns, {} are right with every head and {} with none of these.\n",
        stories.size(), percent(pronoun_accuracy(translator, stories)),
        percent(pronoun_accuracy(silenced(translator, site, heads), stories)));
}

void show_patches(const Translator& translator) {
    print_heading("Patching the memory");
    const Encoded tired(translator, too("tired"));
    const Matrix memory = memory_of(translator, tired);
    const Matrix donor = memory_of(translator, Encoded(translator, too("wide")));
    std::vector<Labels> table = {{"rows taken from \"too wide\"", "P(er)", "P(sie)", "P(es)"}};
    const auto add = [&](const std::string& name, const std::vector<Size>& chosen) {
        const Matrix mixed = patched(memory, donor, chosen);
        table.push_back(
            with_probabilities({name}, pronoun_probabilities(translator, tired, mixed)));
    };
    const auto all_but = [&](Size kept) {
        std::vector<Size> chosen = first_numbers(tired.source.size());
        std::erase(chosen, kept);
        return chosen;
    };
    add("none", {});
    add("\"it\"", {tired.it});
    add("both nouns", {tired.animal, tired.place});
    add("the adjective", {tired.adjective});
    add("all but the adjective", all_but(tired.adjective));
    add("all but \"it\"", all_but(tired.it));
    fmt::print("\nThe decoder translates \"too tired\", and is about to write the pronoun:\n");
    print_table(table);
}

/// The eight heads of one site, for both sentences.
Canvas heads_figure(const Translator& translator, Site site) {
    std::vector<Canvas> maps;
    for (const char* adjective : {"tired", "wide"}) {
        const Encoded encoded(translator, too(adjective));
        maps.push_back(draw(HeatMap{.title = fmt::format("{}: too {}", name_of(site), adjective),
                                    .values = weights_from_it(translator.model, encoded, site),
                                    .columns = words_of(translator, encoded),
                                    .y_label = "head",
                                    .limit = 1,
                                    .colour_bar = false}));
    }
    return panels(maps, 1);
}

void write_figures(const Translator& translator, const Path& folder) {
    for (const Site site : sites) {
        const std::string name =
            fmt::format("{}-{}.svg", site.cross ? "cross" : "encoder", site.layer);
        write_file(folder / name, heads_figure(translator, site).svg());
    }
}

void write_viewer(const Translator& translator, const Path& file) {
    const std::string sentence = too("tired").english();
    const Ids target = translator.translate_ids(translator.encode(sentence), greedy);
    write_file(file, to_html(view_attention(translator, sentence, target)));
    fmt::print(stderr, "wrote {}; open it in a browser\n", file.string());
}

/// One map of each kind, from head 0 of the shipped model's last layers.
void show_maps() {
    const Translator translator = load_translator(shipped_model_folder());
    const std::string sentence = "Der Hund hat den Ball gefangen.";
    const AttentionView view =
        view_attention(translator, sentence, translator.translate_ids(translator.encode(sentence)));
    print_heading("Three kinds of map");
    print_matrix("Encoder self-attention", view.maps.encoder.back().front(),
                 {.rows = view.source, .columns = view.source, .decimals = 2});
    print_matrix("Decoder self-attention", view.maps.decoder.back().front(),
                 {.rows = view.inputs, .columns = view.inputs, .decimals = 2});
    print_matrix("Cross-attention, by the token that each row writes",
                 view.maps.cross.back().front(),
                 {.rows = view.outputs, .columns = view.source, .decimals = 2});
}

}  // namespace

int main(int argc, char** argv) {
    Size seed = 1;
    Size steps = 800;
    std::string out;
    std::string save;
    std::string figures;
    bool maps = false;
    keep_freed_memory();
    CommandLine app(
        "Chapter 18: train a model that must work out what \"it\" means, and look inside.");
    app.add_option("--seed", seed, "Decides the starting weights, the batches and the dropout")
        .show_default();
    app.add_option("--steps", steps, "Optimiser steps").within(1, 100000).show_default();
    app.add_option("--out", out, "Write the viewer for the page's sentence to this HTML file");
    app.add_option("--save", save, "Write the model to this folder, for clearhead attention");
    app.add_option("--figures", figures, "Write the chapter's heat maps to this folder");
    app.add_flag("--maps", maps, "Only print three maps of the shipped model, and train nothing");
    app.footer("Example: ch18 --seed 2 --out it.html --save runs/it");

    return run_program(app, argc, argv, [&] {
        if (maps) {
            show_maps();
            return;
        }
        if (!save.empty()) {
            require_room_for_model(save);
        }
        if (!out.empty()) {
            require_page_replaceable(out);
        }
        const Translator translator = train_on_stories(steps, seed);
        show_accuracy(translator);
        show_swaps(translator);
        for (const Site site : sites) {
            show_heads(translator, site);
        }
        show_patches(translator);
        if (!save.empty()) {
            save_translator(translator, save);
        }
        if (!out.empty()) {
            write_viewer(translator, out);
        }
        if (!figures.empty()) {
            write_figures(translator, figures);
        }
    });
}
