#include <fmt/ranges.h>

#include <memory>

#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/lines.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct TokenizeOptions {
    std::string model;
    std::string side = "source";
    bool ids = false;
    bool plain = false;
    std::string encoding;
};

void show_tokens(const Tokenizer& tokenizer, const std::string& line,
                 const TokenizeOptions& options) {
    Ids ids = tokenizer.framed(options.plain ? tokenizer.read(line) : tokenizer.read_raw(line));
    if (const auto start = tokenizer.conventions().target_start;
        start && options.side == "target") {
        ids.insert(ids.begin(), *start);
    }
    if (options.ids) {
        fmt::print("{}\n", fmt::join(ids, " "));
    } else {
        fmt::print("{}\n", fmt::join(tokenizer.pieces(ids), " "));
    }
}

void run_tokenize(const TokenizeOptions& options) {
    const auto tokenizer = open_tokenizer(options.model);
    require(options.side == "source" || tokenizer->conventions().target_start.has_value(),
            "this model has no target side; leave out --side");
    follow_standard_input(
        [&](const Lines& lines, Size /*first_line*/) {
            for (const std::string& line : lines) {
                show_tokens(*tokenizer, line, options);
            }
        },
        options.encoding);
}

}  // namespace

void add_tokenize(CommandLine& app) {
    const auto options = std::make_shared<TokenizeOptions>();
    CommandLine command =
        app.add_subcommand("tokenize", "Show each line of standard input as the model sees it");
    add_model_option(command, options->model);
    command
        .add_option("--side", options->side,
                    "Where a model has two; a target opens with the start token")
        .one_of({"source", "target"})
        .show_default();
    command.add_flag("--ids", options->ids, "Print ids instead of pieces");
    command.add_flag("--plain", options->plain,
                     "Read a special token's name as text, as translate and --chat do");
    add_encoding_option(command, options->encoding);
    command.footer(R"(Examples:
  echo "Ein Skateboardfahrer springt." | clearhead tokenize --side source
  echo "A dog runs." | clearhead tokenize --model runs/captions --side target --ids)");
    command.callback([options] { run_tokenize(*options); });
}

}  // namespace clearhead::cli
