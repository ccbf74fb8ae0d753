// Chapters 30 and 31: what a real model expects after the reader's text, and how it gets there.

#include <fmt/format.h>

#include <memory>

#include "clearhead/decode/sampling.hpp"
#include "clearhead/decode/scoring.hpp"
#include "clearhead/layers/probe.hpp"
#include "clearhead/report/viewer.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/tokenizer.hpp"
#include "web/panels.hpp"
#include "web/real_model.hpp"
#include "web/views.hpp"

namespace clearhead::web {
namespace {

struct TextOptions {
    std::string model;
    std::string text;
    double temperature = 1;
};

Ids read_text_of_at_most(Size most, const TextModel& model, const std::string& text) {
    require(!text.empty(), "type a text first");
    require(text.size() <= 50 * most, "this panel takes at most {} tokens", most);
    Ids ids = stack_input(model, text);
    require(ids.size() <= most, "the text has {} tokens, and this panel takes at most {}",
            ids.size(), most);
    return ids;
}

/// The last text's are remembered, so that the temperature can move without running the model.
Matrix logits_after(const Stack& stack, const Ids& ids) {
    static Ids known;
    static Matrix logits;
    if (ids != known) {
        logits = stack.outputs(last_rows(stack.states(ids, Mask::causal()), ids)).release();
        known = ids;
    }
    return logits;
}

void show_next(const TextOptions& options) {
    const TextModel model = merged(real_model(options.model));
    const Ids ids = read_text_of_at_most(100, model, options.text);
    const Matrix logits = logits_after(model.single_stack().stack, ids);
    const Matrix p = sampling_probabilities(logits, {.temperature = options.temperature});

    std::vector<Labels> tokens{model.reader().pieces(ids), {}};
    for (const TokenId id : ids) {
        tokens[1].push_back(std::to_string(id));
    }
    show_table("Its tokens, and their ids", tokens);
    const Ids best = likeliest(logits, 10);
    show_matrix("The likeliest next tokens", pick_rows(transposed(p).copy(), best),
                {.rows = model.reader().pieces(best),
                 .columns = {fmt::format("p at T = {:g}", options.temperature)}},
                1);
}

/// The last token's residual stream after each layer goes through the last norm and the generator.
void show_lens(const TextModel& model, const Ids& ids) {
    const Stack& stack = model.single_stack().stack;
    Matrix streams = unfilled(stack.encoder.layers.size(), stack.embedding.table.columns());
    Size layer = 0;
    const Probe keep(model.model().parameters(), "stack.*.feed_forward.after",
                     [&](const ProbePoint& at) {
                         paste(streams, last_rows(at.value, ids).value(), layer++, 0);
                         return at.value;
                     });
    stack.states(ids, Mask::causal());
    const auto& norm = stack.encoder.final_norm;
    const Matrix p = sampling_probabilities(
        stack.outputs(norm ? (*norm)(Tensor(streams)) : Tensor(streams)).release());

    std::vector<Labels> table{{"after layer", "best guess", "second", "third"}};
    for (Size i = 0; i < rows(p); ++i) {
        table.push_back({std::to_string(i)});
        for (const TokenId id : likeliest(row(p, i), 3)) {
            table.back().push_back(fmt::format("{} {:.2f}", model.reader().piece(id), p(i, id)));
        }
    }
    show_table("The logit lens, for the next token", table);
}

void look_inside(const TextOptions& options) {
    const TextModel model = merged(real_model(options.model));
    show_lens(model, read_text_of_at_most(30, model, options.text));
    show_page("Attention", to_html(view_stack_attention(model, options.text)));
}

}  // namespace

void add_predictions(CommandLine& app) {
    const auto options = std::make_shared<TextOptions>();
    CommandLine next = app.add_subcommand("next", "A text's tokens, and the likeliest next ones");
    next.add_option("--temperature", options->temperature, "0 is greedy");
    next.callback([options] { show_next(*options); });
    CommandLine inside = app.add_subcommand("inside", "A text's logit lens and attention");
    inside.callback([options] { look_inside(*options); });
    for (CommandLine command : {next, inside}) {
        add_model_option(command, options->model);
        command.add_option("--text", options->text, "What the model reads");
    }
}

}  // namespace clearhead::web
