// A chat template is a program in the Jinja language. We run none, but recognise a few. Plain
// ChatML is known by its whole text. The others are long, since they also lay out tools, and are
// known by the lines that decide a conversation without tools.

#include <ctime>

#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {
namespace {

/// A folder's template, and the tokens that it can name.
class ChatTemplate {
  public:
    ChatTemplate(const Path& folder, const Tokenizer& tokenizer)
        : folder_(folder), tokenizer_(tokenizer) {
        const nlohmann::json settings = detail::read_their_json(folder / "tokenizer_config.json");
        text = is_taken(folder / "chat_template.jinja")
                   ? read_text(folder / "chat_template.jinja")
                   : detail::TheirConfig(settings).text("chat_template", "");
        for (Size at = 0; (at = text.find("\\n", at)) != std::string::npos;) {
            text.replace(at, 2, "\n");  // in Jinja's strings, the two are the same
        }
    }

    bool has(const Lines& lines) const {
        return std::ranges::all_of(
            lines, [&](const std::string& line) { return text.find(line) != std::string::npos; });
    }

    /// The plain text that stands between these two, if any does.
    std::string between(const std::string& before, const std::string& after) const {
        for (Size at = 0; (at = text.find(before, at)) != std::string::npos;) {
            at += before.size();
            const Size end = text.find_first_of("<'\\", at);
            if (end != std::string::npos && text.compare(end, after.size(), after) == 0) {
                return text.substr(at, end - at);
            }
        }
        return "";
    }

    TokenId token(const std::string& name) const {
        const Ids ids = tokenizer_.read_raw(name);
        require(ids.size() == 1, "the tokeniser of {} lacks its chat_template's token {}",
                folder_.string(), name);
        return ids[0];
    }

    std::string text;

  private:
    const Path& folder_;
    const Tokenizer& tokenizer_;
};

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

std::string today(const char* format) {
    const std::time_t now = std::time(nullptr);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, std::localtime(&now))};
}

std::optional<ChatLayout> chat_ml(const ChatTemplate& t) {
    const std::string system = t.between("'<|im_start|>system\n", "<|im_end|>\n'");
    const std::string whole =
        "{% for message in messages %}" +
        (system.empty()
             ? ""
             : "{% if loop.first and messages[0]['role'] != 'system' %}{{ '<|im_start|>system\n" +
                   system + "<|im_end|>\n' }}{% endif %}") +
        "{{ '<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n' }}"
        "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";
    const bool is_qwen =
        t.has({"'<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>' + '\n'",
               "'<|im_start|>assistant\n'", "<tool_response>"});
    const bool thinks =
        is_qwen &&
        t.has({"last_query_index", "enable_thinking is defined and enable_thinking is false"});
    if (without_spaces(t.text) != without_spaces(whole) &&
        (!is_qwen || t.has({"think>"}) != thinks)) {
        return std::nullopt;
    }
    return ChatLayout{.open = t.token("<|im_start|>"),
                      .close = t.token("<|im_end|>"),
                      .system = system,
                      .thinks = thinks};
}

std::optional<ChatLayout> llama_3(const ChatTemplate& t) {
    if (!t.has({"bos_token", "\"Cutting Knowledge Date: December 2023\n\"",
                "strftime_now(\"%d %b %Y\")",
                "'<|start_header_id|>' + message['role'] + '<|end_header_id|>\n\n'+ "
                "message['content'] | trim + '<|eot_id|>'"})) {
        return std::nullopt;
    }
    return ChatLayout{.open = t.token("<|start_header_id|>"),
                      .close = t.token("<|eot_id|>"),
                      .before = {t.token("<|begin_of_text|>")},
                      .after_role = {t.token("<|end_header_id|>")},
                      .gap = "\n\n",
                      .ending = "",
                      .preamble = "Cutting Knowledge Date: December 2023\nToday Date: " +
                                  today("%d %b %Y") + "\n\n",
                      .trims = true};
}

std::optional<ChatLayout> granite(const ChatTemplate& t) {
    if (!t.has({"\"Knowledge Cutoff Date: April 2024.\nToday's Date: \" + strftime_now('%B %d, "
                "%Y') + \".\nYou are Granite, developed by IBM.\"",
                "\" You are a helpful AI assistant.\"",
                "'<|start_of_role|>' + message['role'] + '<|end_of_role|>' + message['content'] + "
                "'<|end_of_text|>\n'"})) {
        return std::nullopt;
    }
    return ChatLayout{
        .open = t.token("<|start_of_role|>"),
        .close = t.token("<|end_of_text|>"),
        .system = "Knowledge Cutoff Date: April 2024.\nToday's Date: " + today("%B %d, %Y") +
                  ".\nYou are Granite, developed by IBM. You are a helpful AI assistant.",
        .after_role = {t.token("<|end_of_role|>")},
        .gap = ""};
}

}  // namespace

std::optional<ChatLayout> import_chat_layout(const Path& folder, const Tokenizer& tokenizer) {
    const ChatTemplate theirs(folder, tokenizer);
    if (theirs.text.empty()) {
        return std::nullopt;
    }
    for (const auto family : {chat_ml, llama_3, granite}) {
        if (std::optional<ChatLayout> layout = family(theirs)) {
            return layout;
        }
    }
    fail(
        "Clearhead does not implement the chat_template of {}, but only ChatML and those of Qwen, "
        "Llama 3.2 and Granite; lay the prompt out yourself, and give it to generate",
        folder.string());
}

}  // namespace clearhead
