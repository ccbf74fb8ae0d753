/// @file
/// The subcommands. Each function declares one, with the code that runs when it is chosen.
#pragma once

#include <optional>
#include <string>

#include "clearhead/decode/beam.hpp"
#include "clearhead/decode/sampling.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/text/lines.hpp"
#include "program/command_line.hpp"

namespace clearhead::cli {

void add_train(CommandLine& app);
void add_sweep(CommandLine& app);
void add_translate(CommandLine& app);
void add_generate(CommandLine& app);
void add_chat(CommandLine& app);
void add_fill(CommandLine& app);
void add_classify(CommandLine& app);
void add_embed(CommandLine& app);
void add_tokenize(CommandLine& app);
void add_score(CommandLine& app);
void add_bleu(CommandLine& app);
void add_attention(CommandLine& app);
void add_compact(CommandLine& app);
void add_export(CommandLine& app);

/// `--model DIR`, which defaults to the shipped model.
void add_model_option(CommandLine& command, std::string& folder);

/// `--model DIR`, which is required.
void add_required_model(CommandLine& command, std::string& folder, const char* help);

/// `--out`, which is required. An empty name, as an unset shell variable gives, is refused.
void add_out_option(CommandLine& command, std::string& name, const char* type, const char* help);

/// `--encoding NAME`.
Option add_encoding_option(CommandLine& command, std::string& encoding);

/// The text of an argument. If there is none, or it is `-`, that of standard input without its last
/// line break. `name` is for errors.
std::string text_argument(const std::optional<std::string>& given, const std::string& name);

/// Hands `answer` the lines of standard input as they come, with the first one's number. On a
/// terminal it shows the greeting and the prompt, and a line that is refused does not end it.
void answer_lines(const std::function<void(const Lines&, Size)>& answer,
                  const std::string& encoding, const char* greeting, const char* prompt = "");

/// `--top-k`, `--top-p` and `--seed`.
void add_drawing_options(CommandLine& command, SamplingSettings& sampling, std::uint64_t& seed);

/// `--beam` and `--max-tokens`.
void add_search_options(CommandLine& command, BeamSettings& beam);

/// `--bits 8|4`.
void add_bits_option(CommandLine& command, Size& bits);

/// read_model_folder(), with any rounding shared among the threads.
ModelFolder open_in_bits(const std::string& folder, Size bits, Size threads);

/// `--threads N`, which defaults to all cores.
void add_threads_option(CommandLine& command, Size& threads);

/// Warns on standard error if matrix products will be needlessly slow.
void warn_about_blas();

}  // namespace clearhead::cli
