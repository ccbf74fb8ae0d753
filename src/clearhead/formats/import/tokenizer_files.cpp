#include "clearhead/formats/import/tokenizer_files.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "clearhead/formats/import/cutters.hpp"
#include "clearhead/formats/import/their_json.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead::detail {
namespace {

using nlohmann::json;

/// A token is given as its text, or as an object that has it.
std::string content_of(const json& token) {
    return (token.is_object() ? token.at("content") : token).get<std::string>();
}

/// The class that transformers would choose, without "Tokenizer" and "Fast". Empty for the class
/// that follows tokenizer.json in everything.
std::string class_of(const json& settings, const TheirConfig& config) {
    const std::string type = config.text("model_type", "");
    const std::string usual = type == "bert" ? "Bert" : type == "t5" ? "T5" : "";
    const std::string name =
        TheirConfig(settings).text("tokenizer_class", config.text("tokenizer_class", usual));
    const std::string stem = name.substr(0, name.find("Tokenizer"));
    return stem == "PreTrained" ? "" : stem == "DistilBert" || stem == "Electra" ? "Bert" : stem;
}

/// The special tokens that the settings name, and those that the class has unless they do.
json named_tokens(const json& settings, const std::string& their_class) {
    json names = json::object();
    if (their_class == "Bert") {
        names = {{"unk_token", "[UNK]"},
                 {"sep_token", "[SEP]"},
                 {"pad_token", "[PAD]"},
                 {"cls_token", "[CLS]"},
                 {"mask_token", "[MASK]"}};
    } else if (their_class == "T5") {
        names = {{"eos_token", "</s>"}, {"unk_token", "<unk>"}, {"pad_token", "<pad>"}};
    }
    for (const auto& [key, value] : settings.items()) {
        if (key.ends_with("_token") && (value.is_string() || value.is_object())) {
            names[key] = content_of(value);
        }
    }
    return names;
}

std::vector<std::string> special_texts(const json& settings, const json& names) {
    std::vector<std::string> texts;
    for (const char* key : {"bos_token", "eos_token", "unk_token", "sep_token", "pad_token",
                            "cls_token", "mask_token"}) {  // the order in which they get ids
        if (names.contains(key)) {
            texts.push_back(names.at(key));
        }
    }
    const char* extra = settings.contains("extra_special_tokens") ? "extra_special_tokens"
                                                                  : "additional_special_tokens";
    for (const json* list : {&names, &entry_of(settings, extra)}) {
        for (const json& token : *list) {
            texts.push_back(content_of(token));
        }
    }
    return texts;
}

/// The file's added tokens, to which the other files may add.
class AddedList {
  public:
    explicit AddedList(const json& file) {
        const json& vocabulary = file.at("model").at("vocab");
        for (const auto& [key, entry] : vocabulary.items()) {
            const bool listed = vocabulary.is_array();
            ids_[listed ? entry.at(0).get<std::string>() : key] = listed ? next_ : id_from(entry);
            ++next_;
        }
        for (const json& token : entry_of(file, "added_tokens")) {
            enter(token, id_from(token.at("id")));
        }
    }

    /// transformers numbers a new token itself, whatever `id` its file gives it.
    void enter(json token, TokenId id) {
        const std::string content = content_of(token);
        require(id == id_of(content), "the added token {} has the id {}, where {} is due", content,
                id, id_of(content));
        next_ = std::max(next_, id + 1);
        token["id"] = ids_[content] = id;
        tokens_[content] = std::move(token);
    }

    /// One that the model has no row for stays text.
    void make_special(const std::string& content, Size rows) {
        if (tokens_.contains(content)) {
            json& token = tokens_[content];
            token["normalized"] = token.value("normalized", !token.value("special", false));
            token["special"] = true;
        } else if (id_of(content) < rows && !content.empty()) {
            enter({{"content", content}, {"special", true}}, id_of(content));
        }
    }

    TokenId id_of(const std::string& content) const {
        return ids_.contains(content) ? ids_.at(content) : next_;
    }

    json list() const {
        json all = json::array();
        for (const auto& entry : tokens_) {
            all.push_back(entry.second);
        }
        return all;
    }

  private:
    std::map<std::string, TokenId> ids_;
    std::map<std::string, json> tokens_;
    TokenId next_ = 0;
};

AddedList added_tokens(const TokenizerFiles& files, const std::vector<std::string>& special) {
    AddedList list(files.file);
    std::map<TokenId, json> others;
    if (files.settings.contains("added_tokens_decoder")) {
        for (const auto& [id, token] : files.settings.at("added_tokens_decoder").items()) {
            others[id_from(json::parse(id))] = token;
        }
    } else {
        for (const auto& [content, id] : files.added.items()) {
            const bool is_special = std::ranges::count(special, content) > 0;
            others[id_from(id)] = {{"content", content}, {"special", is_special}};
        }
        for (const json& token : entry_of(files.file, "added_tokens")) {
            others.erase(id_from(token.at("id")));
        }
    }
    for (const auto& [id, token] : others) {
        list.enter(token, id);
    }
    for (const std::string& content : special) {
        list.make_special(content, TheirConfig(files.config).whole("vocab_size", 1000000));
    }
    return list;
}

/// BERT's class builds its normaliser from the settings, and takes what they omit from `usual`.
void use_bert_normaliser(json& file, const TheirConfig& settings, const TheirConfig& usual) {
    const bool lower_case = settings.truth("do_lower_case", usual.truth("lowercase", true));
    file["normalizer"] = {
        {"type", "BertNormalizer"},
        {"lowercase", lower_case},
        {"strip_accents",
         settings.truth("strip_accents", usual.truth("strip_accents", lower_case))},
        {"handle_chinese_chars",
         settings.truth("tokenize_chinese_chars", usual.truth("handle_chinese_chars", true))}};
}

/// T5 was trained with SentencePiece, to which all white space is alike. Its class keeps to that.
void use_t5_words(json& file) {
    json maps = json::array();
    for (const json& step : steps_of(file, "normalizer", {"Precompiled", "Replace", "Strip"})) {
        TheirConfig(step).expect("pattern", {{"Regex", " {2,}"}});
        if (step.at("type") == "Precompiled") {
            maps.push_back(step);
        }
    }
    file["normalizer"] = {{"type", "Sequence"}, {"normalizers", maps}};
    file["pre_tokenizer"] = json::parse(
        R"({"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]})");
}

/// The tokeniser that an adapter of the first edition was trained with.
json in_first_edition(json file, const TheirConfig& settings) {
    if (model_kind(file) == "Unigram") {
        use_t5_words(file);
    } else if (model_kind(file) == "WordPiece") {
        use_bert_normaliser(file, settings,
                            TheirConfig(steps_of(file, "normalizer", {"BertNormalizer"}).at(0)));
    } else if (settings.text("tokenizer_class", "").starts_with("GPT2")) {
        file["pre_tokenizer"] = {{"type", "ByteLevel"}};  // so digits are not split off
    }
    return file;
}

}  // namespace

TokenizerFiles::TokenizerFiles(const Path& folder)
    : file(read_their_json(folder / "tokenizer.json")),
      settings(read_their_json(folder / "tokenizer_config.json")),
      names(read_their_json(folder / "special_tokens_map.json")),
      added(read_their_json(folder / "added_tokens.json")),
      config(their_config(folder)) {}

void TokenizerFiles::combine(Edition edition) {
    if (edition == Edition::first) {
        file = in_first_edition(std::move(file), TheirConfig(settings));
        return;
    }
    json all_settings = settings;
    if (!settings.contains("added_tokens_decoder")) {  // which took the older files' place
        all_settings.update(names);
    }
    const TheirConfig asked(all_settings);
    asked.expect("split_special_tokens", false);
    asked.expect("auto_map", nullptr);
    asked.expect("fast_tokenizer_files", nullptr);

    const std::string kind = model_kind(file);
    const std::string their_class = class_of(settings, TheirConfig(config));
    require(
        kind == "BPE" || their_class.empty() || their_class == (kind == "Unigram" ? "T5" : "Bert"),
        "Clearhead does not implement the tokenizer_class {} for {}", their_class, kind);
    const json named = named_tokens(all_settings, kind == "BPE" ? "" : their_class);
    const AddedList tokens = added_tokens(*this, special_texts(all_settings, named));
    const auto token = [&](const char* key) {
        return json::array({named.at(key), tokens.id_of(named.at(key))});
    };

    file["added_tokens"] = tokens.list();
    if (kind == "BPE") {  // GPT-2's class would drop steps that the model was trained with
        asked.expect("add_prefix_space", false);
    } else if (their_class == "Bert") {
        steps_of(file, "normalizer", {"BertNormalizer"});
        use_bert_normaliser(file, asked, TheirConfig(json::object()));
        file["model"]["unk_token"] = named.at("unk_token");
        file["post_processor"] = {
            {"type", "BertProcessing"}, {"cls", token("cls_token")}, {"sep", token("sep_token")}};
    } else if (their_class == "T5") {
        TheirConfig(file.at("model")).expect("unk_id", 2);
        use_t5_words(file);
        json& frame = file["post_processor"] = json::parse(R"({"type": "TemplateProcessing",
            "single": [{"Sequence": {}}, {"SpecialToken": {"id": "end"}}]})");
        frame["special_tokens"]["end"]["ids"] = json::array({token("eos_token").at(1)});
    }
}

}  // namespace clearhead::detail
