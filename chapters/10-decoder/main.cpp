/// Chapter 10: the decoder, the generator, and with them the whole Transformer.

#include <fmt/format.h>

#include <string>
#include <vector>

#include "10-decoder/hand_layer.hpp"
#include "clearhead/models/transformer.hpp"
#include "clearhead/ops/add.hpp"
#include "clearhead/ops/embed.hpp"
#include "clearhead/ops/softmax.hpp"
#include "clearhead/ops/unembed.hpp"
#include "clearhead/report/print.hpp"
#include "common/example.hpp"
#include "common/parameter_table.hpp"
#include "program/program.hpp"

using namespace clearhead;

namespace {

/// A source and a target, numbered from one vocabulary.
struct Pair {
    Labels vocabulary;
    Tensor table;
    Ids source;
    Ids target;  // ends with the end token

    Labels words(const Ids& ids) const {
        Labels labels;
        for (const TokenId id : ids) {
            labels.push_back(vocabulary[id]);
        }
        return labels;
    }
};

Pair read_pair(std::vector<std::string> texts, const std::string& target_text) {
    const Ids source = example::embed_words(texts).ids;
    const Size target_length = example::embed_words({target_text}).ids.size();
    texts.push_back(target_text);
    const example::Sentence both = example::embed_words(texts);
    Ids target;
    for (Size i = 0; i < target_length; ++i) {
        target.push_back(both.ids[source.size() + i]);
    }
    target.push_back(end_id);
    return {both.vocabulary, both.table, source, target};
}

void show_shift(const Pair& pair, const Ids& input) {
    std::vector<Labels> table = {{"position", "the decoder reads", "and should predict"}};
    for (Size i = 0; i < input.size(); ++i) {
        table.push_back(
            {std::to_string(i), pair.vocabulary[input[i]], pair.vocabulary[pair.target[i]]});
    }
    print_heading("The shifted target");
    print_table(table);
}

void show_hand_layer(const Pair& pair, const Ids& input) {
    const DecoderLayer layer = example::hand_decoder_layer();
    const Tensor memory = embed(pair.source, pair.table);
    const Tensor x = embed(input, pair.table);
    DecoderScopes scopes = decoder_scopes({{0, x.rows()}}, {{0, memory.rows()}});
    AttentionLog log;
    scopes.self.log = &log;
    scopes.cross.log = &log;
    const Tensor h = x + layer.self_attention(x, x, scopes.self);
    const Tensor g = h + layer.cross_attention(h, memory, scopes.cross);
    Dropout no_dropout;
    const Tensor y = layer(x, memory, scopes, no_dropout);

    const Labels words = pair.words(input);
    const Labels source = pair.words(pair.source);
    print_heading("One layer, at the first two positions");
    print_matrix("M, the memory", memory.value(), {.rows = source});
    print_matrix("X", x.value(), {.rows = words});
    print_matrix("Self-attention weights", log[0][0], {.rows = words, .columns = words});
    print_matrix("H = X + MaskedMultiHead(X, X)", h.value(), {.rows = words});
    print_matrix("Cross-attention weights", log[1][0], {.rows = words, .columns = source});
    print_matrix("G = H + MultiHead(H, M)", g.value(), {.rows = words});
    print_matrix("Y = G + FFN(G)", y.value(), {.rows = words});
    print_matrix("Tied logits, Y E^T", unembed(y, pair.table).value(),
                 {.rows = words, .columns = pair.vocabulary});
}

void show_generator() {
    const Labels words = example::thousand_words();
    const Tensor y(Matrix{{1, 2, 0, -1}});
    const Matrix logits = example::thousand_word_generator()(y).value();
    const Matrix probabilities = softmax_rows(logits);
    std::vector<Labels> table = {{"index", "word", "logit", "probability"}};
    for (const Size id : Ids{3, 4, 5, 6, 7, 8, 999}) {
        table.push_back({std::to_string(id), words[id], format_number(logits(0, id), 0),
                         format_number(probabilities(0, id), 4)});
    }
    const Size best = row_argmax(probabilities);

    print_heading("From a vector to a word");
    print_matrix("y", y.value());
    print_table(table);
    fmt::print("\nThe largest of {} is at index {}: \"{}\"\n", columns(logits), best, words[best]);
}

void show_model(const Pair& pair, const Ids& input) {
    const Transformer model(
        {.vocabulary = pair.vocabulary.size(), .layer = {.d_model = 8, .heads = 2, .d_ff = 32}});
    const Matrix probabilities = softmax_rows(model.logits(pair.source, pair.target).value());
    const AttentionMaps maps = model.attention_maps(pair.source, pair.target);

    const Labels words = pair.words(input);
    print_heading("The whole model, untrained");
    fmt::print("\n{} encoder layers and {} decoder layers\n", maps.encoder.size(),
               maps.decoder.size());
    print_matrix("Probabilities of the next token", probabilities,
                 {.rows = words, .columns = pair.vocabulary});
    print_matrix("Cross-attention weights of the last layer's head 0", maps.cross.back()[0],
                 {.rows = words, .columns = pair.words(pair.source)});
}

void show_parameters() {
    const Parameters parameters;
    const DecoderLayer layer(parameters, LayerShape{});
    print_heading("One layer at the paper's size");
    example::print_parameter_table(parameters);
}

}  // namespace

int main(int argc, char** argv) {
    CommandLine app("Chapter 10: a decoder layer step by step, the generator and the whole model.");
    app.footer("Example: ch10 ich bin Student --target \"I am a student\"");
    std::vector<std::string> source = {"Thinking Machines"};
    std::string target = "Thinking Machines";
    app.add_option("words", source, "Your own source sentence, in place of \"Thinking Machines\"");
    app.add_option("--target", target, "Its translation").show_default();
    return run_program(app, argc, argv, [&] {
        const Pair pair = read_pair(source, target);
        const Ids input = shifted_right(pair.target).ids();
        show_shift(pair, input);
        show_hand_layer(pair, {input[0], input[1]});
        show_generator();
        show_model(pair, input);
        show_parameters();
    });
}
