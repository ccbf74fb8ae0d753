// Chapter 31: the shipped model without the heads that the reader chooses.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "31-looking-inside/heads.hpp"
#include "clearhead/formats/model_files.hpp"
#include "web/panels.hpp"
#include "web/sentence.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

struct KnockOutOptions {
    std::string sentence;
    Labels without;
};

/// A row for each attention, and a column for each of its heads.
void show_all_heads(const Labels& heads, Size per_layer) {
    std::vector<Labels> table{{"head"}};
    for (Size i = 0; i < heads.size(); ++i) {
        if (i < per_layer) {
            table[0].push_back(std::to_string(i));
        }
        if (i % per_layer == 0) {
            table.push_back({ch31::short_name(heads[i].substr(0, heads[i].rfind('.')))});
        }
        table.back().push_back(heads[i]);
    }
    show_choices("Heads to knock out", "--without", table);
}

void translate_without(const KnockOutOptions& options) {
    const Translator translator = load_translator(shipped_model_folder());
    const Transformer& model = translator.model;
    const Labels heads = ch31::head_names(model);
    for (const std::string& head : options.without) {
        require(std::ranges::count(heads, head) > 0, "there is no head {}", head);
    }
    const Ids source = read_sentence(translator, options.sentence);
    const Ids target = translator.translate_ids(source, {.width = 1});
    const ch31::Passage passage{source, target};
    Matrix losses = unfilled(2, target.size());
    paste(losses, ch31::losses_of(model, passage), 0, 0);

    const auto silence = ch31::knock_out(model, options.without);
    paste(losses, ch31::losses_of(model, passage), 1, 0);
    const Ids harmed = translator.translate_ids(source, {.width = 1});

    show_all_heads(heads, model.config().layer.heads);
    show_table(
        "Greedy translations",
        {{"heads", "translation"},
         {std::to_string(heads.size()), translator.spell(target).text},
         {std::to_string(heads.size() - options.without.size()), translator.spell(harmed).text}});
    show_matrix("The loss on each token", transposed(losses).copy(),
                {.rows = translator.tokenizer->pieces(target),
                 .columns = {"all heads", "the rest"},
                 .decimals = 2},
                std::log(model.config().vocabulary));  // the loss of a blind guess
}

}  // namespace

void add_knock_out(CommandLine& app) {
    const auto options = std::make_shared<KnockOutOptions>();
    CommandLine command = app.add_subcommand("knock-out", "A translation without some heads");
    command.add_option("--sentence", options->sentence, "In German").required();
    command.add_option("--without", options->without, "Such as encoder.0.self_attention.head.1");
    command.callback([options] { translate_without(*options); });
}

}  // namespace clearhead::web
