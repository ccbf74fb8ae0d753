#include "clearhead/text/bleu.hpp"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct BleuCommandOptions {
    std::string reference;
    std::string encoding;
    std::string tokenize = "13a";
    bool lowercase = false;
    bool json = false;
};

std::string as_json(const Bleu& bleu) {
    const nlohmann::ordered_json report = {{"score", bleu.score},
                                           {"precisions", bleu.precisions},
                                           {"brevity_penalty", bleu.brevity_penalty},
                                           {"hypothesis_length", bleu.hypothesis_length},
                                           {"reference_length", bleu.reference_length},
                                           {"signature", bleu.signature}};
    return report.dump();
}

bool has_almost_no_spaces(const Lines& lines) {
    Size spaces = 0;
    Size characters = 0;
    for (const std::string& line : lines) {
        spaces += std::max<Size>(split_words(line).size(), 1) - 1;
        characters += split_characters(line).size();
    }
    return 30 * spaces < characters;  // English has about one space in five
}

bool looks_tokenised(const Lines& lines) {
    const auto ends_apart = [](const std::string& line) { return line.ends_with(" ."); };
    return 2 * static_cast<Size>(std::ranges::count_if(lines, ends_apart)) > lines.size();
}

void give_hints(const Lines& hypotheses, const Lines& references, BleuTokens tokens) {
    if (tokens != BleuTokens::characters && has_almost_no_spaces(references)) {
        tell(
            "note: the reference has almost no spaces, so there are few words to "
            "match; for Chinese, Japanese or Thai, add --tokenize char");
    } else if (tokens == BleuTokens::mteval_13a &&
               (looks_tokenised(hypotheses) || looks_tokenised(references))) {
        tell(
            "note: most lines end in \" .\", as tokenised text does; if both texts "
            "are tokenised, add --tokenize none");
    }
}

void run_bleu(const BleuCommandOptions& options) {
    const Lines references = read_lines(options.reference, options.encoding);
    const Lines hypotheses = read_standard_input();
    require(hypotheses.size() == references.size(), "standard input has {} lines, but {} has {}",
            hypotheses.size(), options.reference, references.size());
    const auto tokens = static_cast<BleuTokens>(
        std::ranges::find(bleu_token_names, options.tokenize) - bleu_token_names.begin());
    const Bleu bleu = corpus_bleu(hypotheses, references, {options.lowercase, tokens});
    fmt::print("{}\n", options.json ? as_json(bleu) : to_string(bleu));
    give_hints(hypotheses, references, tokens);
}

}  // namespace

void add_bleu(CommandLine& app) {
    const auto options = std::make_shared<BleuCommandOptions>();
    CommandLine command =
        app.add_subcommand("bleu", "Corpus BLEU of the translations on standard input");
    command.add_option("reference", options->reference, "The right translations, one a line")
        .type_name("FILE")
        .required();
    command.add_flag("--lowercase", options->lowercase, "Ignore case");
    command
        .add_option("--tokenize", options->tokenize,
                    "none for text that is tokenised already, and char for text without spaces")
        .one_of({"13a", "none", "char"})
        .show_default();
    add_encoding_option(command, options->encoding)
        .description("What the reference is in, as iconv names it (default: UTF-8)");
    command.add_flag("--json", options->json, "Print JSON");
    command.footer(R"(Examples:
  clearhead translate < data/captions/test.de | clearhead bleu data/captions/test.en
  clearhead bleu reference.en --lowercase --json < output.en)");
    command.callback([options] { run_bleu(*options); });
}

}  // namespace clearhead::cli
