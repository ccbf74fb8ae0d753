#include <fmt/format.h>

#include <chrono>
#include <functional>
#include <memory>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/os.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/tensor/error.hpp"
#include "cli/commands.hpp"
#include "cli/notes.hpp"

namespace clearhead::cli {
namespace {

struct TranslateOptions {
    std::string model;
    BeamSettings beam;
    std::string pair;
    bool whole_lines = false;
    std::string encoding;
    Size threads = 0;
    bool time = false;
};

void run_translate(const TranslateOptions& options) {
    require_valid(options.beam);
    warn_about_blas();
    Translator translator = load_translator(options.model);
    translator.model.experience.paragraphs |= options.whole_lines;
    if (!options.pair.empty()) {
        translator.choose_pair(options.pair);
    }
    const bool typed = detail::terminal_width(stdin).has_value();
    if ((typed || detail::terminal_width(stdout)) &&
        resolved(Path(options.model) / ".") == resolved(shipped_model_folder() / ".")) {
        tell(
            "note: this model knows only photo captions, and turns any other German "
            "into something like one");
    }

    Notes notes(translator);
    Size count = 0;
    std::chrono::duration<double> taken{};
    const auto answer = [&](const Lines& lines, Size first_line) {
        const auto start = std::chrono::steady_clock::now();
        const std::vector<Translation> translations =
            translator.translations(lines, options.beam, options.threads, first_line);
        taken += std::chrono::steady_clock::now() - start;
        count += lines.size();
        for (Size i = 0; i < lines.size(); ++i) {
            notes.consider(first_line + i, lines[i], translations[i]);
            print_text(translations[i].text + "\n");
        }
    };
    answer_lines(answer, options.encoding, "Type a sentence and press Enter. Ctrl-D ends.");
    if (options.time) {
        tell("translated {} lines in {:.3f} s", count, taken.count());
    }
}

}  // namespace

void add_translate(CommandLine& app) {
    const auto options = std::make_shared<TranslateOptions>();
    CommandLine command =
        app.add_subcommand("translate", "Translate standard input: a line in, a line out");
    add_model_option(command, options->model);
    command
        .add_option("--pair", options->pair,
                    "The languages, for a model such as T5 that knows several")
        .type_name("XX-YY");
    command.add_flag("--whole-lines", options->whole_lines, "Do not cut a line into its sentences");
    add_encoding_option(command, options->encoding);
    add_search_options(command, options->beam);
    command
        .add_option("--length-penalty", options->beam.length_penalty,
                    "Outputs are compared by log-probability / length to this power")
        .show_default();
    add_threads_option(command, options->threads);
    command.add_flag("--time", options->time, "Report the time taken, loading aside");
    command.footer(R"help(Examples:
  echo "Ein Hund läuft über die Wiese." | clearhead translate
  clearhead translate --model runs/captions --beam 1 < data/captions/test.de > test.out
  echo "Good morning." | clearhead translate --model "$(./run model t5)" --pair en-de)help");
    command.callback([options] { run_translate(*options); });
}

}  // namespace clearhead::cli
