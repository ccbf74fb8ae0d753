#include "clearhead/decode/chat.hpp"

#include <csignal>
#include <memory>

#include "clearhead/formats/model_folder.hpp"
#include "clearhead/platform/os.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/text/unicode.hpp"
#include "cli/commands.hpp"

namespace clearhead::cli {
namespace {

struct ChatOptions {
    std::string model;
    std::string encoding;
    Size bits = 0;
    ChatSettings settings{.sampling = {.temperature = 0.6}};
};

volatile std::sig_atomic_t stop_was_asked = 0;

void ask_to_stop(int /*signal*/) {
    stop_was_asked = 1;
}

/// Ctrl-C stops the answer. Afterwards it does again whatever it did before.
void answer_message(Chat& chat, const std::string& message) {
    stop_was_asked = 0;
    const std::shared_ptr<void> restore(nullptr, [earlier = std::signal(SIGINT, ask_to_stop)](
                                                     void*) { std::signal(SIGINT, earlier); });
    const Generated answer = chat.answer(message);
    print_text("\n");
    if (stop_was_asked != 0) {
        tell("note: the answer was stopped");
    } else if (!answer.ended) {
        tell("note: the answer was cut off after {} tokens", answer.tokens.size());
    }
}

void run_chat(const ChatOptions& options) {
    ChatSettings settings = options.settings;
    require_valid(settings.sampling);
    require(is_utf8(settings.system.value_or("")), "the system prompt is not valid UTF-8");
    settings.show = print_text;
    settings.stop = [] { return stop_was_asked != 0; };
    settings.notice = [](Size dropped) {
        tell("note: the context is full, so the oldest {} forgotten",
             dropped == 1 ? "exchange is" : fmt::format("{} exchanges are", dropped));
    };
    const TextModel model = chat_model(open_in_bits(options.model, options.bits, settings.threads));
    Chat chat(model, settings);
    if (detail::terminal_width(stdin)) {
        std::signal(SIGINT, SIG_IGN);  // one press too many must not lose the conversation
    }
    const auto answer = [&](const Lines& lines, Size first_line) {
        for (Size i = 0; i < lines.size(); ++i) {
            try {
                if (!split_words(lines[i]).empty()) {
                    answer_message(chat, lines[i]);
                }
            } catch (const Error& error) {
                fail("line {}: {}", first_line + i, error.what());
            }
        }
    };
    answer_lines(answer, options.encoding,
                 "Type a message and press Enter. Ctrl-C stops an answer, and Ctrl-D ends.", "> ");
}

}  // namespace

void add_chat(CommandLine& app) {
    const auto options = std::make_shared<ChatOptions>();
    ChatSettings& settings = options->settings;
    CommandLine command = app.add_subcommand("chat", "Hold a conversation: a turn for each line");
    add_required_model(command, options->model, "A chat model, ours or published");
    command.add_option("--system", settings.system, "The system prompt (default: the model's own)");
    command.add_option("--tokens", settings.tokens, "The most tokens in an answer")
        .within(1, 1000000)
        .show_default();
    command
        .add_option("--temperature", settings.sampling.temperature,
                    "Divides the logits; 0 is greedy")
        .show_default();
    add_drawing_options(command, settings.sampling, settings.seed);
    add_encoding_option(command, options->encoding);
    add_bits_option(command, options->bits);
    add_threads_option(command, settings.threads);
    command.footer(R"help(Examples:
  clearhead chat --model "$(./run model smollm)"
  printf 'Name a colour.\nAnd another?\n' | clearhead chat --model runs/chat --system "Be brief.")help");
    command.callback([options] { run_chat(*options); });
}

}  // namespace clearhead::cli
