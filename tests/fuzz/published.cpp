// Fuzzes the readers of published models. An input's first byte chooses a file of a tiny model, and
// the rest takes its place.
#include "clearhead/formats/import/published.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "clearhead/text/byte_bpe.hpp"
#include "clearhead/text/unicode.hpp"
#include "fuzz.hpp"

using namespace clearhead;
using namespace clearhead::fuzz;

namespace {

constexpr std::array<std::pair<const char*, const char*>, 11> files{
    {{"gpt2", "tokenizer.json"},
     {"bert", "tokenizer.json"},
     {"t5", "tokenizer.json"},
     {"gpt2", "config.json"},
     {"bert", "config.json"},
     {"flan-t5", "config.json"},
     {"llama", "config.json"},
     {"llama", "model.safetensors.index.json"},
     {"llama", "chat_template.jinja"},
     {"pooled", "modules.json"},
     {"pooled", "1_Pooling/config.json"}}};

Path original(const Path& name) {
    return name == "pooled" ? Path("pooled-seed") : Path(TINY_MODELS) / name;
}

void use_tokenizer(const Tokenizer& tokenizer, const std::string& text) {
    promise(is_utf8(tokenizer.decode(tokenizer.framed(tokenizer.encode(text)))),
            "any ids decode to UTF-8");
}

/// A config may rightly ask for 4 GB, which the fuzzer would take for a finding.
bool asks_for_much(const std::string& config) {
    const auto json = nlohmann::json::parse(config, nullptr, false);
    return json.is_object() && std::any_of(json.begin(), json.end(), [](const auto& value) {
               return value.is_number() && value > 600 && value <= 1e9;
           });
}

bool read_with(Size choice, const std::string& bytes) {
    const auto [folder, name] = files[choice];
    const std::string_view file = name;
    put(Path(folder) / file, bytes);
    const bool accepted = accepts([&, model = folder] {
        if (file == "tokenizer.json") {
            use_tokenizer(*import_tokenizer(model), "A dog's  \uFB01 e\u0301 猫 [MASK]</s> 12\n");
        } else if (file.ends_with(".jinja")) {
            import_chat_layout(model, *import_tokenizer(model));
        } else if (file == "modules.json" || file.starts_with("1_Pooling")) {
            import_embedder(model, {});
        } else if (!asks_for_much(bytes)) {
            import_network(model);
        }
    });
    put(Path(folder) / file, read_file(original(folder) / file));
    return accepted;
}

void read_as_text(const std::string& bytes) {
    static const std::array theirs{import_tokenizer(original("gpt2")),
                                   import_tokenizer(original("bert")),
                                   import_tokenizer(original("t5"))};
    static const ByteBpe ours = ByteBpe::learn({"la la\n  la 猫猫"}, 270);
    const std::string text = repair_utf8(bytes);
    for (const auto& tokenizer : theirs) {
        use_tokenizer(*tokenizer, text);
    }
    promise(theirs[0]->decode(theirs[0]->encode(text)) == text &&
                ours.decode(ours.encode(bytes)) == text,
            "a byte-level tokeniser gives back every byte");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    using std::filesystem::copy_options;
    std::filesystem::copy(TINY_MODELS, ".",
                          copy_options::recursive | copy_options::overwrite_existing);
    for (const Path folder : {"pooled", "pooled-seed"}) {
        write_file(folder / "modules.json", R"([{"type": "m.Pooling", "path": "1_Pooling"}])");
        write_file(folder / "1_Pooling/config.json", R"({"pooling_mode_mean_tokens": true})");
    }
    std::vector<std::string> seeds{static_cast<char>(files.size()) + std::string("A dog's 猫")};
    for (Size choice = 0; choice < files.size(); ++choice) {
        const std::string bytes = read_file(original(files[choice].first) / files[choice].second);
        promise(read_with(choice, bytes), "a seed is accepted");
        seeds.push_back(static_cast<char>(choice) + bytes);
    }
    plant(seeds);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size > 0 && data[0] < files.size()) {
        read_with(data[0], std::string(data + 1, data + size));
    } else if (size > 0 && data[0] == files.size()) {
        read_as_text(std::string(data + 1, data + size));
    }
    return 0;
}
