// Chapters 16 to 18: the shipped model's translation, its beam and its attention.

#include <memory>

#include "17-beam-search/recorder.hpp"
#include "clearhead/decode/cache.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/report/viewer.hpp"
#include "cli/notes.hpp"
#include "web/panels.hpp"
#include "web/sentence.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

struct TranslateOptions {
    std::string sentence;
    BeamSettings beam;
};

void show_finished(const Translator& translator, const std::vector<Hypothesis>& finished,
                   double length_penalty) {
    std::vector<Labels> table{{"hypothesis", "log p", "score"}};
    for (const Hypothesis& hypothesis : finished) {
        table.push_back({translator.spell(hypothesis.tokens).text,
                         format_number(hypothesis.log_probability, 2),
                         format_number(hypothesis.score(length_penalty), 3)});
    }
    show_table("The beam at the end", table);
}

void show_rounds(const Translator& translator, const std::vector<ch17::Round>& rounds) {
    std::vector<Labels> table{{"step", "kept", "log p"}};
    for (Size step = 1; step < rounds.size(); ++step) {
        for (const Hypothesis& hypothesis : rounds[step].asked) {
            table.push_back({std::to_string(step), translator.spell(hypothesis.tokens).text,
                             format_number(hypothesis.log_probability, 2)});
        }
    }
    show_table("The beam, step by step", table);
}

void translate_and_explain(const TranslateOptions& options) {
    const Translator translator = load_translator(shipped_model_folder());
    const Ids source = read_sentence(translator, options.sentence);
    CachedPredictor predictor(translator.model, source);
    ch17::Recorder recorder(predictor);
    const Size limit = longest_output(translator.model, source.size(), options.beam);
    const std::vector<Hypothesis> finished = beam_search(recorder, {limit}, options.beam).front();

    const Ids& best = finished.front().tokens;
    show_text("Translation", translator.spell(best).text);
    cli::Notes(translator).consider(1, options.sentence, translator.spell(best));
    show_finished(translator, finished, options.beam.length_penalty);
    show_page("Attention", to_html(view_attention(translator, options.sentence, best)));
    show_rounds(translator, recorder.rounds());
}

}  // namespace

void add_translate(CommandLine& app) {
    const auto options = std::make_shared<TranslateOptions>();
    CommandLine command = app.add_subcommand("translate", "A translation, its beam and attention");
    command.add_option("--sentence", options->sentence, "In German").required();
    command.add_option("--beam", options->beam.width, "Its width").within(1, 10);
    command.add_option("--length-penalty", options->beam.length_penalty, "The exponent");
    command.callback([options] { translate_and_explain(*options); });
}

}  // namespace clearhead::web
