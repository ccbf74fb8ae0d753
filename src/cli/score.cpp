#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <string>

#include "clearhead/decode/scoring.hpp"
#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/documents.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/models/fewer_bits.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/windows.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct ScoreOptions {
    std::string model;
    std::string source;
    std::string target;
    std::string text;
    TextFormat format;
    Size bits = 0;
    Size threads = 0;
};

void score_whole_text(const ScoreOptions& options) {
    const Lines texts = read_texts(options.text, options.format);
    const TextModel model = merged(open_in_bits(options.model, options.bits, options.threads));
    require(model.architecture() != Architecture::encoder_decoder,
            "an encoder-decoder scores translations; give it --source and --target, not --text");
    Size tokens = 0;
    Size bytes = 0;
    double loss = 0;
    for (const std::string& text : texts) {
        if (texts.size() == 1 || !text.empty()) {
            const TextScore score = score_text(model, text, options.threads);
            tokens += score.tokens;
            bytes += score.bytes;
            loss += score.loss;
        }
    }
    require(tokens > 0, "{} has no text", options.text);
    const double each = loss / static_cast<double>(tokens);
    fmt::print(
        "log-probability {:.4f}\ntokens {}\nloss {:.6f}\nperplexity {:.3f}\nbits per byte {:.4f}\n",
        -loss, tokens, each, std::exp(each), bits_per_byte(loss, bytes));
}

void run_score(const ScoreOptions& options) {
    if (!options.text.empty()) {
        score_whole_text(options);
        return;
    }
    require(!options.source.empty(),
            "--source and --target are required, or --text for a single stack");
    const Corpus pairs = read_corpus(options.source, options.target, options.format.encoding);
    const Translator translator = load_translator(options.model);
    if (options.bits > 0) {
        round_weights(translator.model.parameters(), options.bits);
    }
    for (const double score : translator.score(pairs, options.threads)) {
        fmt::print("{:.6f}\n", score);
    }
}

}  // namespace

void add_score(CommandLine& app) {
    const auto options = std::make_shared<ScoreOptions>();
    CommandLine command = app.add_subcommand(
        "score", "Print the natural-log probability of each target, or of a text");
    add_model_option(command, options->model);
    const Option source =
        command.add_option("--source", options->source, "One sentence a line").type_name("FILE");
    const Option target =
        command.add_option("--target", options->target, "Their translations").type_name("FILE");
    source.needs(target.needs(source));
    command.add_option("--text", options->text, "Or a text, for a single stack to score as a whole")
        .type_name("FILE")
        .excludes(source);
    command.add_flag("--as-is", options->format.as_is, "Score JSON, a table or HTML as it stands");
    add_encoding_option(command, options->format.encoding);
    add_bits_option(command, options->bits);
    add_threads_option(command, options->threads);
    command.footer(R"(The sum includes the end token. Closer to 0 means likelier.

Examples:
  clearhead score --model runs/book --text chapters/README.md
  clearhead score --source data/captions/test.de --target data/captions/test.en)");
    command.callback([options] { run_score(*options); });
}

}  // namespace clearhead::cli
