// Fuzzes the readers of model files. An input's first byte chooses one, and the rest is its file.
#include <array>
#include <cstdint>
#include <cstring>

#include "clearhead/formats/adapter_folder.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/formats/tokenizer_file.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/runs/checkpoint.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/words.hpp"
#include "fuzz.hpp"

using namespace clearhead;
using namespace clearhead::fuzz;

namespace {

/// A checkpoint's reader asks a model only for its weights, and a short file is fuzzed faster.
class TwoWeights : public Model {
  public:
    TwoWeights() { parameters_.add("w", zeros(1, 2)); }
    Tensor logits(const Sentences&, const Sentences&, const Noise&) const override {
        return parameters_.find("w");
    }
    const Parameters& parameters() const override { return parameters_; }

  private:
    Parameters parameters_;
};

const RunIdentity identity{{"seed", "1"}};

/// A safetensors file from its header, a zero byte and its numbers. A mutation would seldom keep
/// the header's length or the checksum right, so the one is worked out here and the other hidden.
std::string framed(std::string input) {
    const std::uint64_t header_size = std::min(input.find('\0'), input.size());
    input.erase(header_size, 1);
    if (const Size key = input.find("crc32"); key < header_size) {
        input[key] = '_';
    }
    return std::string(reinterpret_cast<const char*>(&header_size), sizeof header_size) + input;
}

std::string unframed(const std::string& file) {
    std::uint64_t header_size = 0;
    std::memcpy(&header_size, file.data(), sizeof header_size);
    return file.substr(sizeof header_size).insert(header_size, 1, '\0');
}

bool read_as_raw_tensors(const std::string& bytes) {
    put("input", bytes);
    return accepts([&] {
        Size numbers = 0;
        for (const auto& entry : read_safetensors("input").tensors) {
            numbers += entry.second.size();
        }
        promise(2 * numbers <= bytes.size(), "each number has bytes of its own in the file");
    });
}

bool read_as_tensors(const std::string& bytes) {
    return read_as_raw_tensors(framed(bytes));
}

bool read_as_checkpoint(const std::string& bytes) {
    put("input", framed(bytes));
    TwoWeights model;
    TrainingState state(model, {});
    return accepts([&] {
        load_checkpoint("input", model, state, identity);
        promise(state.metrics.size() == state.step(), "each step has its metrics");
        state.optimiser->step(zeros_like(model.parameters()), 0.1, 1);
    });
}

bool read_as_config(const std::string& bytes) {
    put("model/config.json", bytes);
    return accepts([] { open_model("model"); });
}

bool read_as_adapter(const std::string& bytes) {
    put("adapter/config.json", bytes);
    return accepts([] { open_model("adapter"); });
}

bool read_as_tokenizer(const std::string& bytes) {
    put("input", bytes);
    return accepts([] {
        const auto tokenizer = load_tokenizer("input");
        Ids ids = tokenizer->encode("aber ab, 猫");
        ids.push_back(tokenizer->size() - 1);
        promise(is_utf8(tokenizer->decode(ids)), "any ids decode to UTF-8");
    });
}

constexpr std::array readers{read_as_raw_tensors, read_as_tensors,   read_as_checkpoint,
                             read_as_config,      read_as_tokenizer, read_as_adapter};

/// An input for one reader. If it were refused, the fuzzer might never get past that refusal.
std::string seed(bool (*reader)(const std::string&), const std::string& bytes) {
    promise(reader(bytes), "a seed is accepted");
    return static_cast<char>(std::ranges::find(readers, reader) - readers.begin()) + bytes;
}

std::string tensors_file(Precision precision) {
    write_safetensors("input", {.tensors = {{"a", Matrix{{1, 2}}}, {"b", Matrix{{3}, {4}}}}},
                      precision);
    return read_file("input");
}

std::string checkpoint_file() {
    const TwoWeights model;
    TrainingState state(model, {});
    state.optimiser->step(zeros_like(model.parameters()), 0.1, 1);
    state.average = {.count = 1, .sums = zeros_like(model.parameters())};
    state.metrics = {{.step = 1, .epoch = 1, .tokens = 5}};
    state.total_steps = 2;
    save_checkpoint("input", model, state, identity);
    return read_file("input");
}

std::string config_file() {
    save_text_model(
        {Transformer(
            {.vocabulary = 5,
             .encoder_layers = 1,
             .decoder_layers = 1,
             .layer = {.d_model = 2, .heads = 1, .d_ff = 2, .activation = ActivationKind::gelu},
             .max_length = 4})},
        "model");
    return read_file("model/config.json");
}

std::string adapter_file() {
    const TextModel base{DecoderOnly({.vocabulary = 5,
                                      .layers = 1,
                                      .layer = {.d_model = 2, .heads = 1, .d_ff = 2},
                                      .max_length = 4}),
                         std::make_shared<WordVocabulary>(Lines{" a"})};
    save_text_model(base, "base");
    create_folder("adapter");
    Adaptation adaptation = adaptation_of(open_model("base"), 1);
    adaptation.base = "../base";
    write_adaptation(adaptation, LowRankAdapter(base.model(), 1).parameters(), "adapter");
    return read_file("adapter/config.json");
}

std::string tokenizer_json(TokenizerKind kind) {
    save_tokenizer(*learn_tokenizer(kind, {"aber ab"}, 300), "input");
    return read_file("input");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    plant({seed(read_as_raw_tensors, tensors_file(Precision::single)),
           seed(read_as_tensors, unframed(tensors_file(Precision::single))),
           seed(read_as_tensors, unframed(tensors_file(Precision::half))),
           seed(read_as_checkpoint, unframed(checkpoint_file())),
           seed(read_as_config, config_file()), seed(read_as_adapter, adapter_file()),
           seed(read_as_tokenizer, tokenizer_json(TokenizerKind::bpe)),
           seed(read_as_tokenizer, tokenizer_json(TokenizerKind::words))});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size > 0) {
        readers[data[0] % readers.size()](std::string(data + 1, data + size));
    }
    return 0;
}
