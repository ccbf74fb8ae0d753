// `classify` and `embed`, which both turn each line of standard input into a line of output.
#include "clearhead/decode/whole_texts.hpp"

#include <fmt/ranges.h>

#include <memory>

#include "clearhead/decode/groups.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/terminal.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct TextOptions {
    std::string model;
    std::string encoding;
    Size threads = 0;
};

/// Hands `print` the ids of some lines at a time. Of each kind of loss, the first is reported.
void for_each_text(const TextModel& model, const TextOptions& options, Size limit,
                   const std::function<void(const std::vector<Ids>&)>& print) {
    constexpr Size lines_at_once = 256;
    bool told_of_cut = false;
    bool told_of_unknown = false;
    const auto answer = [&](const Lines& lines, Size first_line) {
        for (Size done = 0; done < lines.size(); done += lines_at_once) {
            const Range some{done, std::min(lines_at_once, lines.size() - done)};
            const WholeTexts texts = read_whole_texts(model, items_in(lines, some), limit);
            if (!texts.cut.empty() && !std::exchange(told_of_cut, true)) {
                tell(
                    "note: line {} is too long, so it is cut to {} tokens, as any such line will "
                    "be",
                    first_line + done + texts.cut[0], texts.ids[texts.cut[0]].size());
            }
            if (!texts.unspelt.empty() && !std::exchange(told_of_unknown, true)) {
                tell(
                    "note: line {} has characters that the tokeniser lacks; all such are read as "
                    "unknown",
                    first_line + done + texts.unspelt[0]);
            }
            print(texts.ids);
        }
    };
    answer_lines(answer, options.encoding, "Type a text and press Enter. Ctrl-D ends.");
}

void run_classify(const TextOptions& options) {
    const TextModel model = open_model(options.model);
    require(!model.labels.empty(), "{} is no classifier; make one with train --labelled",
            options.model);
    for_each_text(model, options, 0, [&](const std::vector<Ids>& texts) {
        Matrix p = label_logits(model, texts, options.threads);
        for (Size i = 0; i < rows(p); ++i) {
            softmax(row(p, i));
            const Size best = row_argmax(row(p, i));
            print_text(fmt::format("{}\t{:.4f}\n", model.labels[best], p(i, best)));
        }
    });
}

void run_embed(const TextOptions& options) {
    const ModelFolder folder = read_model_folder(options.model);
    const TextModel model = merged(folder);
    model.single_stack();  // refuses a translator
    const Embedder how = import_embedder(folder.base, {usual_pooling(model)});
    for_each_text(model, options, how.max_length, [&](const std::vector<Ids>& texts) {
        const Matrix vectors = text_vectors(model, texts, how, options.threads);
        for (Size i = 0; i < rows(vectors); ++i) {
            const Real* first = row(vectors, i).data();
            print_text(fmt::format("{:.6f}\n", fmt::join(first, first + columns(vectors), " ")));
        }
    });
}

void add_text_command(CommandLine command, const char* model_help,
                      void (*run)(const TextOptions&)) {
    const auto options = std::make_shared<TextOptions>();
    add_required_model(command, options->model, model_help);
    add_encoding_option(command, options->encoding);
    add_threads_option(command, options->threads);
    command.callback([options, run] { run(*options); });
}

}  // namespace

void add_classify(CommandLine& app) {
    CommandLine command = app.add_subcommand("classify", "Label each line of standard input");
    add_text_command(command, "A model that train --labelled made", run_classify);
    command.footer(R"(Prints the likeliest label, a tab, and its probability.
Example:
  echo "You have won a prize!" | clearhead classify --model runs/spam)");
}

void add_embed(CommandLine& app) {
    CommandLine command =
        app.add_subcommand("embed", "Turn each line of standard input into a vector");
    add_text_command(command, "An encoder or a decoder, ours or published", run_embed);
    command.footer(R"help(Prints the vector's numbers on one line, with spaces between.
Example:
  echo "A dog runs." | clearhead embed --model "$(./run model minilm)")help");
}

}  // namespace clearhead::cli
