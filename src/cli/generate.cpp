#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "clearhead/decode/generation.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/conversation.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct GenerateOptions {
    std::string model;
    std::optional<std::string> prompt;
    Generation how;
    std::optional<double> temperature;
    Size bits = 0;
    bool chat = false;
    bool time = false;
};

void run_generate(const GenerateOptions& options) {
    Generation how = options.how;
    require(how.beam == 0 || options.temperature.value_or(0) == 0,
            "a beam draws nothing, so it takes no --temperature");
    const std::string prompt = text_argument(options.prompt, "the prompt");
    const ModelFolder folder = open_in_bits(options.model, options.bits, how.threads);
    const TextModel model = options.chat ? chat_model(folder) : merged(folder);
    const bool answers = model.architecture() == Architecture::encoder_decoder;
    const bool draws = how.sampling.top_k > 0 || how.sampling.top_p < 1;
    how.sampling.temperature = options.temperature.value_or(answers && !draws ? 0 : 0.8);
    std::optional<std::chrono::steady_clock::time_point> first_shown;
    how.show = [&](std::string_view text) {
        first_shown = first_shown.value_or(std::chrono::steady_clock::now());
        print_text(text);
    };
    how.notice = [&model, told = false](Size dropped) mutable {
        if (!std::exchange(told, true)) {
            tell(
                "\nnote: the context holds {} tokens, so the oldest {} are dropped, and up "
                "to an eighth more whenever it is full again",
                std::get<DecoderOnly>(model.network).config().max_length, dropped);
        }
    };
    const auto start = std::chrono::steady_clock::now();
    const Generated written =
        options.chat && model.chat
            ? reply(model, chat_prompt({{"user", prompt}}, *model.chat, model.reader()), how)
            : generate(model, prompt, how);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fmt::print("\n");
    if (options.time) {
        const std::chrono::duration<double> reading = first_shown.value_or(start) - start;
        tell("wrote {} tokens in {:.3f} s, and the first after {:.3f} s", written.tokens.size(),
             taken.count(), reading.count());
    }
    if (!written.ended && (answers || options.chat)) {
        tell("note: the answer was cut off after {} tokens; see --tokens", written.tokens.size());
    }
}

}  // namespace

void add_generate(CommandLine& app) {
    const auto options = std::make_shared<GenerateOptions>();
    Generation& how = options->how;
    CommandLine command = app.add_subcommand("generate", "Continue or answer a prompt");
    command.add_option("prompt", options->prompt,
                       "How the text begins, in quotes (default: standard input)");
    add_required_model(command, options->model,
                       "A decoder or an encoder-decoder, ours or published");
    command.add_option("--tokens", how.tokens, "The most tokens to write")
        .within(1, 1000000)
        .show_default();
    command.add_option("--temperature", options->temperature,
                       "Divides the logits; 0 is greedy (default: 0.8; 0 for an encoder-decoder "
                       "without --top-k or --top-p)");
    add_drawing_options(command, how.sampling, how.seed);
    command.add_option("--beam", how.beam, "Search with a beam of this width, and draw nothing")
        .within(1, static_cast<int>(beam_limit))
        .excludes("--top-k")
        .excludes("--top-p");
    command.add_flag("--chat", options->chat,
                     "Lay the prompt out as a user's message to a chat model");
    add_bits_option(command, options->bits);
    add_threads_option(command, how.threads);
    command.add_flag("--time", options->time, "Report the time taken, loading aside");
    command.footer(R"help(Prints only the new text, as it is made.

Examples:
  clearhead generate --model runs/book --tokens 200 --top-p 0.9 "The model"
  clearhead generate --model "$(./run model gpt2)" --temperature 0 "The capital of France is"
  clearhead generate --model "$(./run model t5)" --beam 4 "translate English to German: Hello."
  clearhead generate --model "$(./run model smollm)" --chat "What is attention?")help");
    command.callback([options] { run_generate(*options); });
}

}  // namespace clearhead::cli
