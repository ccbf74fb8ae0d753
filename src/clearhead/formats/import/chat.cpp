// A chat template is a program in the Jinja language. We run none, but recognise the commonest,
// ChatML, with or without a standing instruction for the model.
#include <string>

#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/tokenizer.hpp"

namespace clearhead {
namespace {

std::string template_in(const Path& folder) {
    if (is_taken(folder / "chat_template.jinja")) {
        return read_text(folder / "chat_template.jinja");
    }
    const nlohmann::json settings = detail::read_their_json(folder / "tokenizer_config.json");
    return detail::TheirConfig(settings).text("chat_template", "");
}

/// Removes the clause that supplies an instruction where the user gives none, and returns that.
std::string take_instruction(std::string& program) {
    const std::string opening =
        "{% if loop.first and messages[0]['role'] != 'system' %}{{ '<|im_start|>system\n";
    const std::string closing = "<|im_end|>\n' }}{% endif %}";
    const Size first = program.find(opening);
    const Size last =
        program.find_first_of("<'\\", first == program.npos ? first : first + opening.size());
    if (last == program.npos || program.compare(last, closing.size(), closing) != 0) {
        return "";
    }
    std::string instruction = program.substr(first + opening.size(), last - first - opening.size());
    program.erase(first, last + closing.size() - first);
    return instruction;
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace

std::optional<ChatLayout> import_chat_layout(const Path& folder, const Tokenizer& tokenizer) {
    std::string program = template_in(folder);
    if (program.empty()) {
        return std::nullopt;
    }
    const std::string instruction = take_instruction(program);
    const std::string chat_ml =
        "{% for message in messages %}"
        "{{ '<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n' }}"
        "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";
    require(without_spaces(program) == without_spaces(chat_ml),
            "Clearhead does not implement the chat_template of {}, but only ChatML; lay the prompt "
            "out yourself, and give it to generate",
            folder.string());
    const Ids controls = tokenizer.read_raw("<|im_start|><|im_end|>");
    require(controls.size() == 2,
            "the tokeniser of {} lacks the control tokens of its chat_template", folder.string());
    return ChatLayout{controls[0], controls[1], instruction};
}

}  // namespace clearhead
