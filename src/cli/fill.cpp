#include <fmt/format.h>

#include <cctype>
#include <memory>
#include <optional>
#include <string>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/scoring.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct FillOptions {
    std::string model;
    std::optional<std::string> text;
    Size count = 5;
};

/// The token without the mark of a word's beginning. An ending has BERT's mark instead, as in
/// ##ing.
std::string shown(const Tokenizer& tokenizer, TokenId id) {
    const std::string piece = id < tokenizer.size() ? tokenizer.piece(id) : "<mask>";
    const std::string space = "▁";
    if (piece.starts_with(space)) {
        return piece == space ? piece : piece.substr(space.size());
    }
    const bool is_sign = piece.empty() || std::ispunct(static_cast<unsigned char>(piece[0])) != 0;
    return is_sign ? piece : "##" + piece;
}

void run_fill(const FillOptions& options) {
    const TextModel model = open_model(options.model);
    const Matrix p = fill_blanks(model, text_argument(options.text, "the text"));
    for (Size blank = 0; blank < rows(p); ++blank) {
        fmt::print("{}", blank > 0 ? "\n" : "");
        for (const TokenId id : likeliest(row(p, blank), options.count)) {
            fmt::print("{}\t{:.4f}\n", shown(model.reader(), id), p(blank, id));
        }
    }
}

}  // namespace

void add_fill(CommandLine& app) {
    const auto options = std::make_shared<FillOptions>();
    CommandLine command = app.add_subcommand("fill", "Show the likeliest tokens for each [MASK]");
    command.add_option("text", options->text,
                       "A text with [MASK] in it, in quotes (default: standard input)");
    add_required_model(command, options->model, "An encoder-only model, ours or published");
    command.add_option("--top-k", options->count, "How many tokens to show")
        .within(1, 1000000)
        .show_default();
    command.footer(
        R"help(Prints a token and its probability on each line, best first, with an empty line between blanks.

Example:
  clearhead fill --model "$(./run model bert)" "Paris is the [MASK] of France.")help");
    command.callback([options] { run_fill(*options); });
}

}  // namespace clearhead::cli
