// Chapter 36: one turn of a conversation with a real model.

#include "clearhead/decode/chat.hpp"

#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "clearhead/tensor/error.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "clearhead/text/unicode.hpp"
#include "web/panels.hpp"
#include "web/real_model.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

using Clock = std::chrono::steady_clock;

struct TurnOptions {
    std::string model;
    std::string message;
    double temperature = 0.6;
};

/// The conversation is kept in a file, because Stop ends the program and the page keeps its files.
constexpr const char* history_file = "conversation.json";

Conversation read_history() {
    Conversation conversation;
    if (std::filesystem::exists(history_file)) {
        for (const nlohmann::json& turn : nlohmann::json::parse(read_file(history_file))) {
            conversation.push_back({turn.at(0), turn.at(1)});
        }
    }
    return conversation;
}

void keep_and_show(const Conversation& conversation, const TextModel& model) {
    std::vector<Labels> turns;
    for (const auto& [role, text] : conversation) {
        turns.push_back({role, text});
    }
    write_file(history_file, nlohmann::json(turns).dump());
    turns.insert(turns.begin(), {"role", "text"});
    show_table("Conversation", turns);

    std::string whole;
    for (const TokenId id : lay_out(conversation, model.chat.value(), model.reader()).ids) {
        whole += model.reader().spelling(id);
    }
    show_text("With its control tokens", whole);
}

/// What outlives a turn, so that the cache does.
struct Session {
    Session(const std::string& folder, double chosen)
        : model(chat_model(real_model(folder))),
          temperature(chosen),
          chat(model, {.tokens = 300,
                       .sampling = {.temperature = chosen},
                       .show = [this](std::string_view text) { add(text); }}) {}

    void add(std::string_view text) {
        began = answer.empty() ? Clock::now() : began;
        answer += text;
        Conversation so_far = chat.conversation();
        so_far.push_back({"assistant", answer});
        keep_and_show(so_far, model);
    }

    TextModel model;
    double temperature;
    Chat chat;
    std::string answer;
    Clock::time_point began;  // when the answer's first token came
};

void take_turn(const TurnOptions& options) {
    require(!split_words(options.message).empty(), "type a message first");
    require(options.message.size() <= 2000, "a message in this panel may have at most 2,000 bytes");
    static std::optional<Session> session;
    if (!session || session->temperature != options.temperature) {
        session.emplace(options.model, options.temperature);
    }
    session->answer.clear();
    session->chat.go_on_from(read_history());
    const Generated answer = session->chat.answer(options.message);
    const std::chrono::duration<double> taken = Clock::now() - session->began;
    keep_and_show(session->chat.conversation(), session->model);
    if (answer.tokens.size() > 1) {
        show_text("Speed",
                  fmt::format("{:.1f} tokens a second{}",
                              static_cast<double>(answer.tokens.size() - 1) / taken.count(),
                              answer.ended ? "" : ". The answer was cut off."));
    }
}

}  // namespace

void add_chat(CommandLine& app) {
    const auto options = std::make_shared<TurnOptions>();
    CommandLine command = app.add_subcommand("chat", "Answer one message, after the earlier ones");
    add_model_option(command, options->model);
    command.add_option("--message", options->message, "What the reader says");
    command.add_option("--temperature", options->temperature, "0 is greedy");
    command.callback([options] { take_turn(*options); });
}

}  // namespace clearhead::web
