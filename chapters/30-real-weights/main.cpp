// Chapter 30: other people's weights, in our own layers.

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "30-real-weights/by_hand.hpp"
#include "30-real-weights/one_head.hpp"
#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/scoring.hpp"
#include "clearhead/formats/model_folder.hpp"
#include "clearhead/models/settings.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/report/print.hpp"
#include "clearhead/tensor/error.hpp"
#include "program/program.hpp"

using namespace clearhead;
using namespace clearhead::ch30;

namespace {

/// A row for each setting in which the models differ, and a column for each model.
void show_settings(const std::vector<std::string>& folders) {
    std::vector<Labels> table{{"architecture"}, {"parameters"}};
    for (const char* name : {"d_model", "heads", "kv_heads", "d_ff", "norm", "norm_kind",
                             "activation", "gated", "biases", "positions"}) {
        table.push_back({name});
    }
    for (const std::string& folder : folders) {
        const TextModel model = open_model(folder);
        table[0].emplace_back(architecture_choices.name(model.architecture()));
        table[1].push_back(std::to_string(model.model().parameters().count()));
        std::visit(
            [&](const auto& network) {
                auto config = network.config();
                config.layer.kv_heads = config.layer.shared_heads();
                const std::vector<Setting> settings = settings_of(config);
                for (Size i = 2; i < table.size(); ++i) {
                    table[i].push_back(
                        std::ranges::find(settings, table[i][0], &Setting::name)->get());
                }
            },
            model.network);
    }
    print_heading("In our settings");
    print_table(table);
}

void show_next_tokens(const DecoderOnly& model, const Tokenizer& tokenizer, const Ids& ids) {
    const Matrix p = softmax_rows(pick_rows(model.predict(ids).value(), {ids.size() - 1}));
    std::vector<Labels> table{{"token"}, {"p"}};
    for (const TokenId id : likeliest(p, 5)) {
        table[0].push_back(tokenizer.piece(id));
        table[1].push_back(format_number(p(0, id), 4));
    }
    print_heading("The next token");
    print_table(table);
}

void show_head(const DecoderOnly& model, const Labels& tokens, const Ids& ids, Size layer) {
    const OneHead head = first_head(model, ids, layer);
    const Matrix gap = xt::abs(head.by_attend.z - head.in_model);
    print_heading("One head, by attend");
    print_matrix(fmt::format("Layer {}, head 0", layer), head.by_attend.weights,
                 {.rows = tokens, .columns = tokens, .decimals = 2});
    fmt::print("\nIts Z differs from the model's by at most {:.6f}\n", row_max(gap));
}

/// RoPE and a relative bias stand between a layer's projections and attend, so we leave those be.
void show_decoder(const std::string& folder, const std::string& text, Size layer) {
    const TextModel model = open_model(folder);
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        const Ids ids = stack_input(model, text);
        require(!ids.empty(), "the text is empty");
        show_next_tokens(*decoder, model.reader(), ids);
        const StackConfig& config = decoder->config();
        if (config.positions == PositionScheme::learned && config.layer.kv_heads == 0) {
            show_head(*decoder, model.reader().pieces(ids), ids, layer);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 30: other people's weights, in our own layers.");
    std::vector<std::string> folders;
    std::string text = "The cat sat on the";
    Size layer = 0;
    app.add_option("--model", folders, "Folders to compare. The first also reads the text");
    app.add_option("--text", text, "What it reads").show_default();
    app.add_option("--layer", layer, "Whose first head is shown").show_default();
    app.footer("Example: ch30 --model \"$(./run model gpt2)\" --text \"A stitch in time\"");
    return run_program(app, argc, argv, [&] {
        if (folders.empty()) {
            show_by_hand();
            print_heading("The rest");
            fmt::print(
                "\nThe rest needs a real model. This fetches GPT-2, which takes 550 MB:\n"
                "  ./run chapter 30 --model \"$(./run model gpt2)\"\n");
            return;
        }
        show_settings(folders);
        show_decoder(folders[0], text, layer);
    });
}
