#include "clearhead/formats/peft.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

#include "clearhead/formats/base_place.hpp"
#include "clearhead/formats/import/families.hpp"
#include "clearhead/formats/import/published.hpp"
#include "clearhead/formats/weights.hpp"
#include "clearhead/models/lora.hpp"
#include "clearhead/ops/heads.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {
namespace {

using detail::Blueprint;

/// For each of their layers, our updates to it. GPT-2's fused W^Q, W^K and W^V has three.
using TheirUpdates = std::map<std::string, std::vector<LowRankUpdate>>;

/// B with the importer's change undone. Each such change picks, shuffles or scales columns, so it
/// multiplies by some C with Cᵀ C = c² I, which we find by applying it to the identity.
Matrix unchanged(const Matrix& b, const detail::Change& change, Size their_width) {
    if (!change) {
        return b;
    }
    const Matrix c = change(xt::eye<Real>(their_width));
    const Real c_squared = row_dot(c, c) / static_cast<Real>(columns(c));
    return product(b, transposed(c)) / c_squared;
}

TheirUpdates in_their_terms(const LowRankAdapter& adapter, const Blueprint& blueprint) {
    const detail::WeightTable& table = blueprint.plan.weights;
    TheirUpdates theirs;
    for (const auto& [layer, a, b] : adapter.updates()) {
        if (layer == "embedding") {
            continue;  // see store_rows()
        }
        const detail::Origin origin = detail::origin_of(layer + ".weight", table);
        const Size parts = origin.beside.empty() ? 1 : 2;  // a gated W₁ is two of theirs
        for (Size part = 0; part < parts; ++part) {
            const std::string& name = part == 0 ? origin.theirs : origin.beside;
            const Size width =
                blueprint.tensors.shape(name + ".weight").at(table.out_by_in ? 0 : 1);
            const Matrix own = head_columns(b.value(), part, parts).copy();
            theirs[name].push_back({name, a, Tensor(unchanged(own, origin.change, width))});
        }
    }
    return theirs;
}

/// A₁ B₁ + A₂ B₂ is one update, with the ranks added. PEFT stores both matrices transposed.
void store(TensorFile& file, const std::string& key, const std::vector<LowRankUpdate>& updates) {
    const Size rank = updates[0].b.rows();
    Matrix a = unfilled(updates.size() * rank, updates[0].a.rows());
    Matrix b = unfilled(updates[0].b.columns(), updates.size() * rank);
    for (Size i = 0; i < updates.size(); ++i) {
        paste(a, transposed(updates[i].a.value()).copy(), i * rank, 0);
        paste(b, transposed(updates[i].b.value()).copy(), 0, i * rank);
    }
    file.tensors[key + ".lora_A.weight"] = a;
    file.tensors[key + ".lora_B.weight"] = b;
}

/// PEFT keeps the rows that learn whole, and not their change. Returns their tokens.
Ids store_rows(TensorFile& file, const LowRankAdapter& adapter, const TextModel& model,
               const Blueprint& blueprint) {
    const auto& [layer, a, b] = adapter.updates().back();
    Ids tokens;
    for (Size k = 0; layer == "embedding" && k < a.columns(); ++k) {
        tokens.push_back(row_argmax(Block(a.value()).take_columns({k, 1}).copy()));
    }
    if (!tokens.empty()) {
        const std::string name =
            detail::origin_of("embedding.table", blueprint.plan.weights).theirs;
        file.tensors[fmt::format("base_model.model.{}{}.token_adapter.trainable_tokens_delta",
                                 blueprint.tensors.prefix(), name)] =
            pick_rows(model.single_stack().stack.embedding.table.numbers(), tokens) + b.value();
    }
    return tokens;
}

/// A layout of our own making, as a program for transformers. JSON's strings are Jinja's too.
std::string chat_template(const ChatLayout& layout, const Tokenizer& tokenizer) {
    const auto quoted = [](const std::string& text) { return nlohmann::json(text).dump(); };
    const std::string open = quoted(repair_utf8(tokenizer.spelling(layout.open)));
    const std::string close = quoted(repair_utf8(tokenizer.spelling(layout.close)) + "\n");
    return "{% for m in messages %}{{ " + open + R"( + m.role + "\n" + m.content + )" + close +
           " }}{% endfor %}{% if add_generation_prompt %}{{ " + open +
           R"( + "assistant\n" }}{% endif %})";
}

/// PEFT multiplies an update by α / r, so α is always the rank. It reads a path from the working
/// folder.
nlohmann::json peft_config(const TheirUpdates& theirs, const ModelFolder& run,
                           const detail::Import& plan) {
    const Size rank = run.adaptation.value_or(Adaptation{}).rank;
    std::set<std::string> targets;
    std::map<std::string, Size> other_ranks;
    for (const auto& [name, updates] : theirs) {
        const std::string kind = name.substr(name.rfind('.') + 1);
        targets.insert(kind);
        if (updates.size() > 1) {
            other_ranks[kind] = updates.size() * rank;
        }
    }
    const bool answers = plan.architecture == Architecture::encoder_decoder;
    return {
        {"peft_type", "LORA"},
        {"task_type", answers ? "SEQ_2_SEQ_LM" : "CAUSAL_LM"},
        {"base_model_name_or_path", hub_name_of(run.base).value_or(name_of_base(run.base, "."))},
        {"target_modules", targets},
        {"r", rank},
        {"lora_alpha", rank},
        {"rank_pattern", other_ranks},
        {"alpha_pattern", other_ranks},
        {"fan_in_fan_out", !plan.weights.out_by_in}};
}

}  // namespace

void export_to_peft(const ModelFolder& run, const Path& folder) {
    const Size rank = run.adaptation.value_or(Adaptation{}).rank;
    require(
        rank > 0 && run.published,
        "PEFT takes only an adapter that --lora trained on a published model, and {} holds none",
        run.path.string());
    const auto is_lora = [](const auto& entry) {
        return entry.first.find(".lora_") != std::string::npos;
    };
    require(std::ranges::all_of(run.learned.tensors, is_lora),
            "{} has a head or other weights of its own, and the export takes only LoRA's matrices",
            run.path.string());
    TextModel model = run.whole;
    replace_parts(run.adaptation.value_or(Adaptation{}), run.learned, run.path, model);
    const auto adapter = adapter_for(model, rank);
    assign_weights(adapter->parameters(), run.learned, run.path / "model.safetensors");
    const Blueprint blueprint = detail::blueprint_of(run.base);
    require(!blueprint.tensors.is_packed(), "{} rests on a compact copy, which PEFT cannot read",
            run.path.string());
    require(model.architecture() == Architecture::encoder_decoder ||
                model.single_stack().config().layer.experts == 0,
            "{} adapts a model with experts, and the export does not implement those",
            run.path.string());
    const TheirUpdates theirs = in_their_terms(*adapter, blueprint);
    TensorFile file{.metadata = {{"format", "pt"}}};
    for (const auto& [name, updates] : theirs) {
        store(file, "base_model.model." + blueprint.tensors.prefix() + name, updates);
    }
    nlohmann::json config = peft_config(theirs, run, blueprint.plan);
    if (const Ids tokens = store_rows(file, *adapter, model, blueprint); !tokens.empty()) {
        config["trainable_token_indices"] = tokens;
    }
    replace_files(folder, [&](const Path& draft) {
        write_safetensors(draft / "adapter_model.safetensors", file);
        write_file(draft / "adapter_config.json", config.dump(2) + "\n");
        if (model.chat && !import_chat_layout(run.base, model.reader())) {
            write_file(draft / "chat_template.jinja", chat_template(*model.chat, model.reader()));
        }
    });
}

}  // namespace clearhead
