#include "clearhead/formats/dialogues.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clearhead/formats/headers.hpp"
#include "clearhead/formats/records.hpp"
#include "clearhead/formats/whole_records.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using nlohmann::json;

// Each part of a record goes by several names. The first that a record has counts.
const Lines prompt_keys{"messages", "instruction", "prompt", "question", "user", "input"};
const Lines context_keys{"input", "context"};
const Lines answer_keys{"output", "completion", "response", "answer", "assistant"};

/// The first of the keys that the record has, or "".
std::string key_among(const json& record, const Lines& keys) {
    const auto found = std::ranges::find_if(keys, [&](const std::string& key) {
        return record.contains(key) && !record.at(key).is_null();
    });
    return found == keys.end() ? "" : *found;
}

/// A number serves as text, since an answer may be one. A missing key gives "".
std::string text_at(const json& record, const std::string& key) {
    const json value = record.value(key, json());
    require(value.is_primitive(), "\"{}\" must be text", key);
    return value.is_null() ? "" : value.is_string() ? value.get<std::string>() : value.dump();
}

bool says_nothing(std::string_view text) {
    return split_words(text).empty();
}

/// A list of messages, or a text, which is one turn of the `role`.
Conversation turns_at(const json& record, const std::string& key, const std::string& role) {
    require(record.contains(key), "the record has no \"{}\"", key);
    if (!record.at(key).is_array()) {
        return {{role, text_at(record, key)}};
    }
    Conversation turns;
    for (const json& turn : record.at(key)) {
        require(turn.contains("role") && turn.contains("content"),
                R"(each entry of "{}" needs a "role" and a "content")", key);
        turns.push_back({text_at(turn, "role"), text_at(turn, "content")});
    }
    return turns;
}

Conversation prompt_of(const json& record) {
    const std::string key = key_among(record, prompt_keys);
    Conversation turns = key.empty() ? Conversation() : turns_at(record, key, "user");
    const std::string context = key_among(record, context_keys);
    if (!turns.empty() && !context.empty() && context != key &&
        !says_nothing(text_at(record, context))) {
        turns.back().text += "\n\n" + text_at(record, context);
    }
    if (!says_nothing(text_at(record, "system")) && !turns.empty() && turns[0].role != "system") {
        turns.insert(turns.begin(), {"system", text_at(record, "system")});
    }
    return turns;
}

void require_well_formed(const Conversation& turns) {
    for (Size i = 0; i < turns.size(); ++i) {
        const auto& [role, text] = turns[i];
        require(role == "user" || role == "assistant" || (role == "system" && i == 0),
                "a role must be user or assistant, or at first system, not '{:.40}'", role);
        require(role == "system" || !says_nothing(text), "the {}'s text is empty", role);
    }
    require(std::ranges::count(turns, "user", &Message::role) > 0,
            R"(the record has no question; it needs "messages", "instruction" or "prompt")");
    require(turns.back().role == "assistant",
            R"(the record does not end with an answer, such as an "output" or a "completion")");
}

/// The prompt and the answer under `key`, which in some files repeats the prompt.
Conversation answered(const json& record, const std::string& key) {
    Conversation turns = prompt_of(record);
    const Conversation answer = key.empty() ? Conversation() : turns_at(record, key, "assistant");
    turns.resize(answer.size() > 1 && answer[0].role != "assistant" ? 0 : turns.size());
    turns.insert(turns.end(), answer.begin(), answer.end());
    require_well_formed(turns);
    return turns;
}

Dialogue dialogue_from(const json& record, Answers answers, const std::string& place) {
    try {
        if (answers == Answers::one) {
            return {answered(record, key_among(record, answer_keys)), "", place};
        }
        const Conversation chosen = answered(record, "chosen");
        const Conversation rejected = answered(record, "rejected");
        require(std::equal(chosen.begin(), chosen.end() - 1, rejected.begin(), rejected.end() - 1),
                R"("chosen" and "rejected" must differ only in their last answer)");
        return {chosen, rejected.back().text, place};
    } catch (const Error& error) {
        fail("{}: {}", place, error.what());
    }
}

/// The key that each column stands for, if the row is a header.
Lines keys_named_by(const TableRow& row) {
    Lines keys;
    json record = json::object();
    for (const std::string& cell : row.cells) {
        record[keys.emplace_back(lowercase(normalise(visible(cell))))] = "";
    }
    const bool has_answer = !key_among(record, answer_keys).empty() || record.contains("chosen");
    return has_answer && !key_among(record, prompt_keys).empty() ? keys : Lines();
}

/// The same for a table whose columns have no such names. It must have just two.
Lines keys_by_place(const std::vector<TableRow>& rows, const PairsLayout& layout,
                    const std::string& name) {
    const std::vector<Size> columns =
        layout.columns.empty() ? std::vector<Size>{1, 2} : layout.columns;
    for (const TableRow& row : rows) {
        require(!layout.columns.empty() || row.cells.size() <= 2,
                "{}, line {}: there are more than two columns; head them prompt and completion, or "
                "name the two, as in --columns 1,2",
                name, row.line);
    }
    Lines keys(std::ranges::max(columns));
    keys.at(columns.at(0) - 1) = "prompt";
    keys.at(columns.at(1) - 1) = "completion";
    return keys;
}

void for_each_row(const std::string& text, const std::string& name, Answers answers,
                  const PairsLayout& layout, const detail::UseRecord& use) {
    std::vector<TableRow> rows = split_table(text, name, {layout.quotes, layout.separator}).rows;
    std::erase_if(rows, [](const TableRow& row) { return row.cells.empty(); });
    require(!rows.empty(), "{} is empty", name);
    Lines keys = layout.header.value_or(true) ? keys_named_by(rows[0]) : Lines();
    const bool has_header = layout.header.value_or(
        !keys.empty() || std::ranges::all_of(rows[0].cells, detail::is_label));
    if (keys.empty() || !layout.columns.empty()) {
        require(answers == Answers::one,
                "{}: a table of preferences takes its columns from a header with the names prompt, "
                "chosen and rejected",
                name);
        keys = keys_by_place(rows, layout, name);
    }
    for (Size r = has_header ? 1 : 0; r < rows.size(); ++r) {
        const std::string place = fmt::format("{}, line {}", name, rows[r].line);
        require(!layout.columns.empty() || rows[r].cells.size() <= keys.size(),
                "{}: there are more cells than the header has", place);
        json record = json::object();
        for (Size i = 0; i < keys.size(); ++i) {
            record[keys[i]] = rows[r][i];
        }
        record.erase("");
        use(record, place);
    }
}

}  // namespace

Dialogues split_dialogues(const std::string& text, const std::string& name, Answers answers,
                          const PairsLayout& layout) {
    Dialogues dialogues;
    const auto use = [&](const json& record, const std::string& place) {
        dialogues.push_back(dialogue_from(record, answers, place));
    };
    if (layout.separator == 0 && holds_records(text)) {
        detail::for_each_record(text, name, use);
    } else {
        for_each_row(text, name, answers, layout, use);
    }
    require(!dialogues.empty(), "{} has no records", name);
    return dialogues;
}

}  // namespace clearhead
