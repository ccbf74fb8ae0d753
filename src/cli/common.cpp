#include <fmt/ranges.h>

#include <iostream>

#include "clearhead/decode/translator.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/machine.hpp"
#include "clearhead/platform/os.hpp"
#include "clearhead/platform/products.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {

void add_model_option(CommandLine& command, std::string& folder) {
    folder = shipped_model_folder().string();
    command
        .add_option("--model", folder, "Model folder (default: the shipped German-English model)")
        .type_name("DIR");
}

void add_required_model(CommandLine& command, std::string& folder, const char* help) {
    command.add_option("--model", folder, help).type_name("DIR").required().existing_folder();
}

void add_out_option(CommandLine& command, std::string& name, const char* type, const char* help) {
    command.add_option("--out", name, help).type_name(type).required().not_empty();
}

Option add_encoding_option(CommandLine& command, std::string& encoding) {
    return command
        .add_option("--encoding", encoding,
                    "What the text is in, as iconv names it (default: UTF-8)")
        .type_name("NAME");
}

std::string text_argument(const std::optional<std::string>& given, const std::string& name) {
    if (given && *given != "-") {
        require(is_utf8(*given), "{} is not valid UTF-8", name);
        return *given;
    }
    if (detail::terminal_width(stdin)) {
        tell("Type {}, and then Ctrl-D on a line of its own.", name);
    }
    return fmt::format("{}", fmt::join(read_standard_input(), "\n"));
}

void answer_lines(const std::function<void(const Lines&, Size)>& answer,
                  const std::string& encoding, const char* greeting, const char* prompt) {
    if (!detail::terminal_width(stdin)) {
        follow_standard_input(answer, encoding);
        return;
    }
    tell_line(greeting);
    Size number = 0;
    for (std::string line; std::cerr << prompt, std::getline(std::cin, line);) {
        try {
            ++number;
            answer(split_lines(line + "\n", "what you typed", encoding), number);
        } catch (const Error& error) {
            tell("error: {}", error.what());
        }
    }
    std::cerr << (*prompt != 0 ? "\n" : "");
}

void add_drawing_options(CommandLine& command, SamplingSettings& sampling, std::uint64_t& seed) {
    command.add_option("--top-k", sampling.top_k, "Draw from only this many tokens");
    command.add_option("--top-p", sampling.top_p,
                       "Draw from the likeliest tokens that have this probability together");
    command.add_option("--seed", seed, "Decides the draws").show_default();
}

void add_search_options(CommandLine& command, BeamSettings& beam) {
    command.add_option("--beam", beam.width, "Beam width; 1 is greedy decoding")
        .within(1, static_cast<int>(beam_limit))
        .show_default();
    command
        .add_option("--max-tokens", beam.max_tokens,
                    "The longest translation (default: by the lengths that training saw)")
        .within(1, 1000000);
}

void add_bits_option(CommandLine& command, Size& bits) {
    command.add_option("--bits", bits, "Round the weights to so many bits").one_of({"8", "4"});
}

ModelFolder open_in_bits(const std::string& folder, Size bits, Size threads) {
    const UsingProducts products({.threads = threads});
    return read_model_folder(folder, {}, bits);
}

void add_threads_option(CommandLine& command, Size& threads) {
    command.add_option("--threads", threads, "Threads (default: all cores)").within(0, 1024);
}

void warn_about_blas() {
    if (const auto warning = blas_warning()) {
        tell("warning: {}", *warning);
    }
}

}  // namespace clearhead::cli
