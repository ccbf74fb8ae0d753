#include "clearhead/report/viewer.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "clearhead/decode/scoring.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

using Json = nlohmann::json;

Json rounded_rows(const Matrix& weights) {
    std::vector<std::vector<double>> result(rows(weights));
    for (Size i = 0; i < rows(weights); ++i) {
        for (Size j = 0; j < columns(weights); ++j) {
            require(std::isfinite(weights(i, j)), "an attention weight is not a finite number");
            result[i].push_back(std::round(weights(i, j) * 1e4) / 1e4);
        }
    }
    return result;
}

/// [layer][head][query][key]
Json weights_json(const AttentionLog& log, const Labels& queries, const Labels& keys) {
    Json layers = Json::array();
    for (const HeadWeights& layer : log) {
        Json heads = Json::array();
        for (const Matrix& head : layer) {
            require_shape(head, queries.size(), keys.size(), "an attention map");
            heads.push_back(rounded_rows(head));
        }
        layers.push_back(heads);
    }
    return layers;
}

/// JSON that is safe inside a script element. A browser ends the element at "</script" even in the
/// middle of a string, so no "<" may appear; JSON reads \u003c as the same character.
std::string script_text(const Json& data) {
    std::string text;
    for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
        if (c == '<') {
            text += "\\u003c";
        } else {
            text += c;
        }
    }
    return text;
}

/// A page grows with the square of the sentence's length, and a browser has to hold all of it.
void require_room(Size weights) {
    constexpr Size most_weights = 50000000;
    require(weights <= most_weights,
            "the page would hold {} attention weights, and the limit is {}; use a shorter sentence",
            weights, most_weights);
}

}  // namespace

AttentionView view_attention(const Translator& translator, const std::string& sentence,
                             const Ids& target) {
    require(!target.empty(), "there is no translation to show attention for");
    const Tokenizer& tokenizer = *translator.tokenizer;
    const Ids source = translator.encode(sentence);
    const ModelConfig& config = translator.model.config();
    require_room(config.layer.heads *
                 (config.encoder_layers * source.size() * source.size() +
                  config.decoder_layers * target.size() * (target.size() + source.size())));
    return {.sentence = sentence,
            .translation = translator.spell(target).text,
            .source = tokenizer.pieces(source),
            .inputs =
                tokenizer.pieces(shifted_right(target, translator.model.special_ids().start).ids()),
            .outputs = tokenizer.pieces(target),
            .maps = translator.model.attention_maps(source, target)};
}

AttentionView view_stack_attention(const TextModel& model, const std::string& text) {
    const Tokenizer& tokenizer = model.reader();
    require(!tokenizer.read(text).empty(), "the sentence is blank");
    Ids ids = stack_input(model, text);
    Labels labels;
    for (const TokenId id : ids) {
        labels.push_back(id < tokenizer.size() ? tokenizer.piece(id) : "<mask>");
    }
    const auto states = [&](const auto& network, const Mask& mask, AttentionLog& log) {
        const StackConfig& config = network.config();
        require_room(config.layer.heads * config.layers * ids.size() * ids.size());
        return network.stack.states(ids, mask, {}, &log);
    };
    AttentionView view{text, "", {}, {}, {}, {}};
    if (const auto* decoder = std::get_if<DecoderOnly>(&model.network)) {
        const Tensor last = last_rows(states(*decoder, Mask::causal(), view.maps.decoder), ids);
        ids.push_back(row_argmax(decoder->stack.outputs(last).value()));
        view.inputs = labels;
        view.outputs = tokenizer.pieces({ids.begin() + 1, ids.end()});
    } else {
        states(std::get<EncoderOnly>(model.network), Mask::none(), view.maps.encoder);
        view.source = labels;
    }
    return view;
}

std::string to_html(const AttentionView& view) {
    require(view.inputs.size() == view.outputs.size(), "there are {} decoder inputs but {} outputs",
            view.inputs.size(), view.outputs.size());
    const Json data = {{"sentence", view.sentence},
                       {"translation", view.translation},
                       {"source", view.source},
                       {"inputs", view.inputs},
                       {"outputs", view.outputs},
                       {"encoder", weights_json(view.maps.encoder, view.source, view.source)},
                       {"decoder", weights_json(view.maps.decoder, view.inputs, view.inputs)},
                       {"cross", weights_json(view.maps.cross, view.inputs, view.source)}};
    constexpr std::string_view marker = "ATTENTION_JSON";
    std::string page = detail::viewer_page();
    return page.replace(page.find(marker), marker.size(), script_text(data));
}

void require_page_replaceable(const Path& file) {
    require_replaceable(file, [](const Path& old) {
        return has_mark(old, "script-src 'unsafe-inline'\">\n<title>Attention maps</title>");
    });
}

}  // namespace clearhead
