// The command on published models, and on folders that it must refuse.
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/formats/tensor_reader.hpp"
#include "support/published.hpp"

using namespace clearhead;
using namespace clearhead::test;
using nlohmann::json;

namespace {

/// A copy of a tiny model, to be spoilt.
struct Copy : TinyCopy {
    using TinyCopy::TinyCopy;

    TensorFile weights() const {
        TensorReader reader(folder / "model.safetensors");
        TensorFile file;
        for (const StoredTensor& tensor : reader.tensors()) {
            file.tensors[tensor.name] = reader.read(tensor);
        }
        return file;
    }
    Outcome open() const {
        return run("clearhead",
                   {"attention", "--model", folder.path(), "--out", folder / "a.html", "A dog"});
    }
};

}  // namespace

TEST_CASE("tokenize, score and attention serve every family", "[published]") {
    const std::string name = GENERATE("gpt2", "bert", "t5", "llama");
    CAPTURE(name);
    const ScratchFolder folder;
    const json text = json::parse(
        read_file(tiny(name) + "/expected.json"))["texts"][12];  // with invisible characters
    const Outcome ids = run("clearhead", {"tokenize", "--model", tiny(name), "--ids"}, text[0]);
    CHECK(ids.output == fmt::format("{}\n", fmt::join(text[1].get<Ids>(), " ")));

    write_file(folder / "text", "A dog runs.\n");
    const Arguments whole{"--text", folder / "text"};
    const Arguments pairs{"--source", folder / "text", "--target", folder / "text"};
    const Arguments score{"score", "--model", tiny(name)};
    CHECK_THAT(run("clearhead", score + (name == "t5" ? pairs : whole)).output,
               Catch::Matchers::StartsWith(name == "t5" ? "-" : "log-probability -"));
    check_refusal(run("clearhead", score + (name == "t5" ? whole : pairs)), "encoder-decoder");

    if (name == "bert") {  // whose tiny vocabulary lacks the signs of the next text
        CHECK(Copy(name).open().status == 0);
        return;
    }
    CHECK(run("clearhead",
              {"attention", "--model", tiny(name), "--out", folder / "a.html", "A </script> dog"})
              .status == 0);
    CHECK_THAT(read_file(folder / "a.html"), ContainsSubstring("A \\u003c/script> dog"));
}

TEST_CASE("fill prints the likeliest tokens of each blank", "[published]") {
    const Outcome outcome =
        run("clearhead", {"fill", "--model", tiny("bert"), "--top-k", "2", "A [MASK] is [MASK]."});
    CHECK(std::ranges::count(outcome.output, '\t') == 4);
    CHECK_THAT(outcome.output, ContainsSubstring("\n\n"));
    check_refusal(run("clearhead", {"fill", "--model", tiny("bert"), "A dog."}), "no blank");
    check_refusal(run("clearhead", {"fill", "--model", tiny("gpt2"), "[MASK]"}), "decoder-only");
}

TEST_CASE("a beam of one is greedy, and only a chat model chats", "[published]") {
    const std::string name = GENERATE("gpt2", "flan-t5", "llama");
    const Arguments generate{"generate", "--model", tiny(name), "--tokens", "8", "A dog"};
    const Outcome greedy = run("clearhead", generate + Arguments{"--temperature", "0"});
    CHECK(greedy.output.size() > 1);
    CHECK(run("clearhead", generate + Arguments{"--beam", "1"}).output == greedy.output);
    CHECK((run("clearhead", generate + Arguments{"--chat"}).status == 0) == (name == "llama"));
    check_refusal(run("clearhead", {"generate", "--model", tiny("bert"), "A"}), "writes no text");
}

TEST_CASE("a setting that we do not implement is refused by name", "[published]") {
    const auto [name, file, changes, cause] = GENERATE(table<std::string, std::string, std::string,
                                                             std::string>(
        {{"gpt2", "config", R"({"model_type": "mamba"})", "model_type = mamba"},
         {"gpt2", "config", R"({"scale_attn_by_inverse_layer_idx": true})", "inverse_layer_idx"},
         {"gpt2", "config", R"({"activation_function": "mish"})", "activation_function = mish"},
         {"gpt2", "config", R"({"n_layer": "two"})", "n_layer must be a whole number"},
         {"gpt2", "config", R"({"n_layer": 1})", "has the tensor transformer.h.1."},
         {"gpt2", "config", R"({"n_layer": 3})", "lacks the tensor transformer.h.2."},
         {"gpt2", "config", R"({"n_inner": 7})", "transformer.h.0.mlp.c_fc.weight [12, 48]"},
         {"gpt2", "config", R"({"tie_word_embeddings": false})", "lacks the tensor lm_head.weight"},
         {"gpt2", "config", R"({"quantization_config": {"bits": 4}})", "quantization_config"},
         {"bert", "config", R"({"position_embedding_type": "relative_key"})",
          "position_embedding_type"},
         {"bert", "config", R"({"is_decoder": true})", "is_decoder"},
         {"t5", "config", R"({"relative_attention_num_buckets": 16})", "relative_attention_bias"},
         {"llama", "config", R"({"rope_scaling": {"type": "linear", "factor": 8}})",
          "rope_scaling"},
         {"llama", "config", R"({"rope_parameters": {"rope_type": "yarn"}})", "RoPE scaling"},
         {"llama", "config", R"({"attention_bias": true})", "attention_bias"},
         {"llama", "model.safetensors.index", R"({"weight_map": {"x": "../x"}})", "beside it"},
         {"llama", "tokenizer", R"({"model": {"byte_fallback": true}})", "byte_fallback"},
         {"gpt2", "tokenizer", R"({"normalizer": {"type": "NFKC"}})", "normalizer NFKC"},
         {"t5", "tokenizer", R"({"normalizer": {"precompiled_charsmap": "AAAA"}})", "charsmap"}}));
    CAPTURE(changes);
    const Copy copy(name);
    copy.patch(file + ".json", changes);
    check_refusal(copy.open(), cause);
}

TEST_CASE("a folder that is not whole is refused by name", "[published]") {
    const Copy copy("gpt2");
    const Path weights = copy.folder / "model.safetensors";
    SECTION("a tensor of the wrong shape") {
        TensorFile file = copy.weights();
        file.tensors["transformer.h.1.attn.c_attn.weight"] = zeros(12, 35);
        write_safetensors(weights, file);
        check_refusal(copy.open(), "transformer.h.1.attn.c_attn.weight [12, 35]");
    }
    SECTION("a download that stopped") {
        write_file(weights, read_file(weights).substr(0, 9000));
        check_refusal(copy.open(), "cut short");
    }
    SECTION("a pickle") {
        std::filesystem::rename(weights, copy.folder / "pytorch_model.bin");
        check_refusal(copy.open(), "pytorch_model.bin, a pickle");
    }
    SECTION("a pointer") {
        write_file(copy.folder / GENERATE("model.safetensors", "tokenizer.json"),
                   "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n");
        check_refusal(copy.open(), "Git LFS pointer");
    }
    SECTION("no tokeniser") {
        std::filesystem::remove(copy.folder / "tokenizer.json");
        check_refusal(copy.open(), "no tokenizer.json");
    }
}

TEST_CASE("a published folder is never trained over, and a strange template is not guessed at",
          "[published]") {
    const Copy copy("llama");
    write_file(copy.folder / "chat_template.jinja", "[INST] {{ messages[0].content }}");
    const auto before = files_in(copy.folder.path());
    check_refusal(run("clearhead", {"generate", "--model", copy.folder.path(), "--chat", "Hi"}),
                  "chat_template");
    check_refusal(run("clearhead", {"train", "--out", copy.folder.path(), "--overwrite"}),
                  "no part of a run");
    check_refusal(run("clearhead", {"train", "--init", tiny("gpt2"), "--out", copy.folder / "run"}),
                  "published");
    CHECK(files_in(copy.folder.path()) == before);
}
