#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/report/viewer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/sentences.hpp"
#include "clearhead/text/unicode.hpp"
#include "cli/commands.hpp"
#include "cli/notes.hpp"

namespace clearhead::cli {
namespace {

struct AttentionOptions {
    std::string model;
    std::optional<std::string> sentence;
    std::optional<std::string> target;
    std::string out;
    BeamSettings beam;
};

/// An argument is read as a file's text is, since it is often cut from one.
std::string read_argument(const std::string& text, const std::string& name) {
    return normalise(join_lines(split_lines(text, name)));
}

void write_translation(const Translator& translator, const std::string& given,
                       const AttentionOptions& options) {
    const std::string sentence = read_argument(given, "the sentence");
    const Ids source = translator.encode(sentence);
    require(source.size() > 1, "the sentence is blank");  // 1 is the end token alone
    const Ids target =
        options.target ? translator.encode(read_argument(*options.target, "--target"), "the target")
                       : translator.translate_ids(source, options.beam);
    const AttentionView view = view_attention(translator, sentence, target);
    write_file(options.out, to_html(view));
    print_text(view.translation + "\n");
    if (!translator.model.experience.paragraphs && split_sentences(sentence).size() > 1) {
        tell(
            "note: the page shows the model reading several sentences at once; translate gives it "
            "one at a time");
    }
    Notes(translator).consider(1, sentence, translator.spell(target));
}

void run_attention(const AttentionOptions& options) {
    require_page_replaceable(options.out);
    const std::string sentence = text_argument(options.sentence, "the sentence");
    const TextModel model = open_model(options.model);
    model.reader();  // refuses a model that has no tokeniser
    if (const auto* network = std::get_if<Transformer>(&model.network)) {
        write_translation({*network, model.tokenizer}, sentence, options);
    } else {
        require(!options.target,
                "a single stack has no --target; put all the text in the sentence");
        write_file(options.out, to_html(view_stack_attention(model, sentence)));
    }
    tell("wrote {}; open it in a browser", options.out);
}

}  // namespace

void add_attention(CommandLine& app) {
    const auto options = std::make_shared<AttentionOptions>();
    CommandLine command =
        app.add_subcommand("attention", "Write a web page of one sentence's attention weights");
    command.add_option("sentence", options->sentence,
                       "The source, or a single stack's text, in quotes (default: standard input)");
    add_model_option(command, options->model);
    add_out_option(command, options->out, "FILE", "The HTML file to write");
    add_search_options(command, options->beam);
    command.add_option("--target", options->target, "Show this translation, not the model's own")
        .excludes("--beam")
        .excludes("--max-tokens");
    command.footer(R"(Prints any translation. The page shows encoder, decoder and cross-attention
for every layer and head, and needs no other file and no network.

Examples:
  clearhead attention --out dog.html "Ein Hund läuft über die Wiese."
  clearhead attention --out cat.html --target "A cat runs." "Ein Hund läuft.")");
    command.callback([options] { run_attention(*options); });
}

}  // namespace clearhead::cli
