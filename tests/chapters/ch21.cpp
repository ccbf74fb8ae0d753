// Chapter 21: position schemes. Their gradients are checked in tests/gradients.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "21-position-schemes/scores.hpp"
#include "21-position-schemes/tasks.hpp"
#include "clearhead/decode/beam.hpp"
#include "clearhead/decode/cache.hpp"
#include "clearhead/formats/model_files.hpp"
#include "clearhead/models/choices.hpp"
#include "clearhead/ops/biased_attention.hpp"
#include "clearhead/ops/rotary.hpp"
#include "clearhead/train/gradients.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::ch21;
using namespace clearhead::test;

namespace {

constexpr LayerShape shape{.d_model = 16, .heads = 2, .d_ff = 16, .norm = Norm::pre};

PositionScheme scheme_called(const std::string& name) {
    return position_choices.parse(name, "a scheme");
}

/// A new relative bias is all zeros, and would hide any mistake in its use.
void stir(const Parameters& parameters) {
    for (Parameter parameter : parameters.all()) {
        if (parameter.name.ends_with("relative_bias")) {
            Tensor& bias = parameter.tensor;
            bias.assign(random_normal(bias.rows(), bias.columns(), 0.1, parameters.random()));
        }
    }
}

Transformer translator(const std::string& scheme) {
    Transformer model({.vocabulary = 12,
                       .encoder_layers = 2,
                       .decoder_layers = 2,
                       .layer = shape,
                       .tied = false,
                       .max_length = 24,
                       .positions = scheme_called(scheme)});
    stir(model.parameters());
    return model;
}

EncoderOnly encoder(const std::string& scheme) {
    EncoderOnly model(
        {.vocabulary = 12, .layers = 2, .layer = shape, .positions = scheme_called(scheme)});
    stir(model.parameters());
    return model;
}

Real distance(const Matrix& a, const Matrix& b) {
    const Matrix gap = a - b;
    return std::sqrt(row_dot(gap, gap));
}

/// Self-attention under a scheme, whose learned bias alone is entered in `parameters`.
MultiHeadAttention layer_with(const Parameters& parameters, PositionScheme scheme,
                              const LayerShape& sizes, Size max_length) {
    MultiHeadAttention layer(Parameters(), sizes);
    layer.positions = attention_positions(parameters, scheme, sizes, max_length);
    return layer;
}

/// Head 0's weights on three tokens whose queries and keys are all zero.
Matrix weights_of(const MultiHeadAttention& layer, const Mask& mask) {
    AttentionLog log;
    const Tensor nothing(zeros(3, layer.heads));
    layer.run_heads(nothing, nothing, nothing, {{{0, 3}}, {{0, 3}}, mask, &log});
    return log.at(0).at(0);
}

/// A corpus that repeats one line of 33 bytes.
void write_corpus(const ScratchFolder& folder, Size lines) {
    std::string text;
    for (Size i = 0; i < lines; ++i) {
        text += "A brown dog runs over the grass.\n";
    }
    for (const std::string name : {"train", "val", "test"}) {
        write_file(folder / (name + ".de"), text);
        write_file(folder / (name + ".en"), text);
    }
}

}  // namespace

TEST_CASE("what each scheme adds to the input, by hand", "[ch21]") {
    const Tensor x(filled(2, 4, 1));
    const Parameters parameters;
    // 1 + (sin 2, cos 2, sin 0.02, cos 0.02), and 1 + (0, 1, 0, 1)
    check_close(InputPositions(parameters, PositionScheme::sinusoidal, 3, 4)(x, {2, 0}).value(),
                {{1.9093F, 0.5839F, 1.02F, 1.9998F}, {1, 2, 1, 2}}, 1e-4);
    for (const char* name : {"none", "relative", "rope", "alibi"}) {
        const InputPositions positions(parameters, scheme_called(name), 3, 4);
        CHECK(positions(x, {2, 0}).value() == x.value());
        CHECK_THROWS_WITH(positions(x, {3, 0}), ContainsSubstring("more than 3 tokens"));
    }
    CHECK(parameters.count() == 0);

    const InputPositions learned(parameters, PositionScheme::learned, 3, 4);
    parameters.find("table").assign({{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 0, 2, 0}});
    check_close(learned(x, {2, 1}).value(), {{1, 1, 5, 1}, {1, 3, 1, -1}});  // 1 + √4 · the row
    CHECK_THROWS_WITH(learned(x, {3, 0}), ContainsSubstring("more than 3 tokens"));
}

TEST_CASE("a relative bias, by hand", "[ch21]") {
    const Matrix table{{2, 0, -1}};
    check_close(offset_bias(table, 0, 3, 3), {{0, -1, -1}, {2, 0, -1}, {2, 2, 0}});
    check_close(offset_bias(table, 0, 1, 3), {{2, 2, 0}});  // a lone query stands last

    // The model format fixes the bias at 16 times the weight, so these weights give the biases
    // 2, 0 and −1 to the offsets −1, 0 and 1. Row 1 is (e², 1, 1/e) / 8.7569.
    const Parameters parameters;
    const MultiHeadAttention layer =
        layer_with(parameters, PositionScheme::relative, {.d_model = 1, .heads = 1}, 3);
    Tensor weight = parameters.find("relative_bias");
    CHECK(weight.value() == zeros(1, 33));
    weight.mutable_value()(0, 15) = 2.0F / 16;
    weight.mutable_value()(0, 17) = -1.0F / 16;
    check_close(pick_rows(weights_of(layer, Mask::none()), {1}), {{0.8438F, 0.1142F, 0.0420F}},
                1e-4);
}

TEST_CASE("ALiBi's slopes and weights, by hand", "[ch21]") {
    const Matrix eight = alibi_table(8, 2);
    for (Size h = 0; h < 8; ++h) {  // the paper's slopes: 1/2, 1/4, …, 1/256
        const Real m = 1 / static_cast<Real>(2U << h);
        check_close(pick_rows(eight, {h}), {{-2 * m, -m, 0, -m, -2 * m}}, 1e-7);
    }
    CHECK(alibi_table(6, 1)(0, 0) == Approx(-0.39685));  // 2^(−8/6); the authors' code has 1/4

    // Row 2 is (1/e, 1/√e, 1) / 1.9744.
    const MultiHeadAttention layer =
        layer_with(Parameters(), PositionScheme::alibi, {.d_model = 8, .heads = 8}, 3);
    check_close(weights_of(layer, Mask::causal()),
                {{1, 0, 0}, {0.3775F, 0.6225F, 0}, {0.1863F, 0.3072F, 0.5065F}}, 1e-4);
}

TEST_CASE("RoPE, by hand", "[ch21]") {
    // (cos i, sin i) · (−sin j, cos j) = sin(i − j)
    const Matrix q = rotate_pairs(Tensor(repeat_row({{1, 0}}, 3)), sinusoids(3, 2)).release();
    const Matrix k = rotate_pairs(Tensor(repeat_row({{0, 1}}, 3)), sinusoids(3, 2)).release();
    check_close(product(q, transposed(k)),
                {{0, -0.8415F, -0.9093F}, {0.8415F, 0, -0.8415F}, {0.9093F, 0.8415F, 0}}, 1e-4);

    // At position 1, each of two heads turns its first pair by 1 radian and its second by 0.01.
    const Tensor two_heads(Matrix{{1, 0, 1, 0, 0, 2, 0, 2}});
    check_close(rotate_pairs(two_heads, pick_rows(sinusoids(2, 4), {1})).value(),
                {{0.5403F, 0.8415F, 0.99995F, 0.01F, -1.6829F, 1.0806F, -0.02F, 1.9999F}}, 1e-4);
}

TEST_CASE("inside attention, only the offset between two tokens counts", "[ch21]") {
    const std::string name = GENERATE("relative", "rope", "alibi");
    CAPTURE(name);
    const Parameters parameters;
    const MultiHeadAttention layer = layer_with(parameters, scheme_called(name), shape, 40);
    stir(parameters);
    const auto same_everywhere = [&] {
        return Tensor(repeat_row(random_normal(1, 16, 1, parameters.random()), 40));
    };
    const Tensor q = same_everywhere();
    const Tensor k = same_everywhere();
    const Tensor v = same_everywhere();
    AttentionLog log;
    const Tensor z = layer.run_heads(q, k, v, {{{0, 40}}, {{0, 40}}, Mask::none(), &log});
    check_close(z.value(), v.value());  // no position gets into the values

    for (const Matrix& weights : log.at(0)) {
        // The logarithm of a ratio of weights is a difference of scores.
        const auto lead = [&](Size i, Size j) { return std::log(weights(i, j) / weights(i, i)); };
        CHECK(std::abs(lead(5, 2)) + std::abs(lead(0, 20)) > 0.05);
        CHECK(lead(35, 32) == Approx(lead(5, 2)).margin(1e-4));
        CHECK(lead(19, 39) == Approx(lead(0, 20)).margin(1e-4));
        CHECK((std::abs(lead(0, 39) - lead(0, 16)) < 1e-4) == (name == "relative"));  // its reach
    }
}

TEST_CASE("RoPE keeps every vector's length", "[ch21]") {
    Random random(1);
    const Matrix x = random_normal(50, 16, 1, random);
    const Matrix y = rotate_pairs(Tensor(x), sinusoids(50, 8)).release();
    for (Size i = 0; i < 50; ++i) {
        CHECK(row_dot(row(y, i), row(y, i)) == Approx(row_dot(row(x, i), row(x, i))));
    }
}

TEST_CASE("an encoder is blind to order with no scheme, and to direction with ALiBi", "[ch21]") {
    const std::string name = GENERATE("sinusoidal", "none", "learned", "relative", "rope", "alibi");
    CAPTURE(name);
    const EncoderOnly model = encoder(name);
    const Matrix logits = model.classify(Ids{4, 5, 6, 7, 8}).release();
    const auto follows = [&](const std::vector<Size>& order) {
        Ids moved;
        for (const Size place : order) {
            moved.push_back(4 + place);
        }
        return distance(model.classify(moved).value(), pick_rows(logits, order)) < 1e-4;
    };
    CHECK(follows({2, 0, 4, 1, 3}) == (name == "none"));
    CHECK(follows({4, 3, 2, 1, 0}) == (name == "none" || name == "alibi"));
}

TEST_CASE("a causal mask alone gives position and order away", "[ch21]") {
    const DecoderOnly model(
        {.vocabulary = 12, .layers = 2, .layer = shape, .positions = PositionScheme::none});
    const Matrix repeats = model.predict(Ids{start_id, 4, 4}).release();
    CHECK(distance(pick_rows(repeats, {1}), pick_rows(repeats, {2})) > 0.01);

    const auto after = [](const DecoderOnly& reader, const Ids& ids) {
        return pick_rows(reader.predict(ids).value(), {2});
    };
    CHECK(distance(after(model, {4, 5, 6}), after(model, {5, 4, 6})) > 0.01);
    const DecoderOnly shallow(
        {.vocabulary = 12, .layers = 1, .layer = shape, .positions = PositionScheme::none});
    check_close(after(shallow, {4, 5, 6}), after(shallow, {5, 4, 6}));  // order takes two layers
}

TEST_CASE("a learned position that training never reaches stays as it was drawn", "[ch21]") {
    Task task = neighbour_task(1);
    task.model.positions = PositionScheme::learned;
    task.training.steps = 3;
    task.training.warmup = 1;
    task.training.threads = 1;
    EncoderOnly model(task.model);
    const Tensor table = model.parameters().find("positions.table");
    const Matrix before = Block(table.value()).copy();  // training changes the table in place
    learn(model, task, 1);
    for (Size i = 0; i < table.rows(); ++i) {
        CHECK((row(table.value(), i) == row(before, i)) == (i >= task.length));
    }
}

TEST_CASE("every scheme gives the same logits packed, alone and after saving", "[ch21]") {
    const std::string name = GENERATE("sinusoidal", "none", "learned", "relative", "rope", "alibi");
    CAPTURE(name);
    const Transformer model = translator(name);
    const std::vector<Ids> sources = {{4, 5, 6, 7, 8, end_id}, {9, 10, end_id}};
    const std::vector<Ids> targets = {{5, 6, end_id}, {7, 8, 9, end_id}};
    const Matrix packed = model.logits(Sentences(sources), Sentences(targets)).release();
    check_close(model.logits(sources[0], targets[0]).value(), pick_rows(packed, {0, 1, 2}));
    check_close(model.logits(sources[1], targets[1]).value(), pick_rows(packed, {3, 4, 5, 6}));

    const Matrix changed = model.logits(sources[1], Ids{7, 8, 4, end_id}).release();
    check_close(pick_rows(changed, {0, 1, 2}), pick_rows(packed, {3, 4, 5}));  // still causal

    const ScratchFolder folder;
    save_model(model, folder.path());
    const Transformer loaded = load_model(folder.path());
    CHECK(loaded.config().positions == scheme_called(name));
    CHECK(loaded.logits(Sentences(sources), Sentences(targets)).value() == packed);
}

TEST_CASE("every scheme decodes the same with the cache as without", "[ch21]") {
    const std::string name = GENERATE("sinusoidal", "none", "learned", "relative", "rope", "alibi");
    CAPTURE(name);
    const Transformer model = translator(name);
    const Sentences source(std::vector<Ids>{{4, 5, 6, 7, 8, end_id}, {9, 10, end_id}});
    {
        PlainPredictor plain(model, source);
        CachedPredictor cached(model, source);
        std::vector<Extension> next = starts(2);
        for (Size step = 0; step < 24; ++step) {  // up to max_length, and past the relative reach
            check_close(cached.extend(next), plain.extend(next), 1e-4);
            next = {{1, 4 + step % 8}, {0, 5}, {1, 11 - step % 5}};
        }
        CHECK_THROWS_WITH(cached.extend(next), ContainsSubstring("more than 24 tokens"));
    }
    PlainPredictor plain(model, source);
    CachedPredictor cached(model, source);
    const auto expected = beam_search(plain, {20, 9}, {.width = 3});
    const auto found = beam_search(cached, {20, 9}, {.width = 3});
    for (Size s = 0; s < 2; ++s) {
        REQUIRE(found[s].size() == 3);
        for (Size i = 0; i < 3; ++i) {
            CHECK(found[s][i].tokens == expected[s].at(i).tokens);
            CHECK(found[s][i].log_probability ==
                  Approx(expected[s][i].log_probability).margin(1e-3));
        }
    }
}

TEST_CASE("a config.json that names no scheme means sinusoids", "[ch21]") {
    const Transformer model = translator("sinusoidal");
    const ScratchFolder folder;
    save_model(model, folder.path());
    auto config = nlohmann::json::parse(read_file(folder / "config.json"));
    REQUIRE(config.erase("positions") == 1);
    write_file(folder / "config.json", config.dump());
    const Ids ids = {4, 5, end_id};
    CHECK(load_model(folder.path()).logits(ids, ids).value() == model.logits(ids, ids).value());

    config["positions"] = "spiral";
    write_file(folder / "config.json", config.dump());
    CHECK_THROWS_WITH(load_model(folder.path()), ContainsSubstring("spiral"));
}

TEST_CASE("shapes that a scheme cannot serve are refused", "[ch21]") {
    CHECK_THROWS_WITH(
        EncoderOnly({.layer = {.d_model = 6, .heads = 2}, .positions = PositionScheme::rope}),
        ContainsSubstring("d_k must be even, not 3"));
    CHECK_THROWS_WITH(rotate_pairs(Tensor(zeros(2, 6)), sinusoids(2, 4)),
                      ContainsSubstring("cannot turn"));
    CHECK_THROWS_WITH(offset_bias(zeros(1, 4), 0, 2, 2), ContainsSubstring("2 * reach + 1"));
    CHECK_THROWS_WITH(offset_bias(zeros(1, 3), 0, 3, 2), ContainsSubstring("3 queries"));
    const Tensor x(zeros(3, 2));
    CHECK_THROWS_WITH(layer_with(Parameters(), PositionScheme::rope, {.d_model = 2, .heads = 1}, 2)
                          .run_heads(x, x, x, one_sentence(3, 3)),
                      ContainsSubstring("no row 2"));
}

TEST_CASE("the two tasks ask what the page says", "[ch21]") {
    CHECK(left_neighbours({3, 1, 7}) == Ids{nobody, 3, 1});
    // A byte's token is its value plus 4: a is 97, and a space is 32.
    const Examples cut = windows(running_text({"ab", "c", "dropped"}, 5), 2);
    REQUIRE(cut.size() == 2);
    CHECK(cut[0].target == Ids{101, 102});
    CHECK(cut[1].target == Ids{36, 103});
    CHECK(cut[1].source.empty());

    const DecoderOnly model({.vocabulary = 260, .layers = 1, .layer = shape});
    const std::vector<double> losses = loss_by_position(model, cut);
    CHECK((losses.at(0) + losses.at(1)) / 2 == Approx(validation_loss(model, cut)));
}

TEST_CASE("a table of scores gathers each name's seeds", "[ch21]") {
    const ScoreTable table{{"name", "x"}, 1, {{"b", 1, {1}}, {"a", 1, {5}}, {"b", 2, {2}}}};
    CHECK(table.summary() ==
          std::vector<Labels>{{"name", "x"}, {"b", "1.5 (1.0 to 2.0)"}, {"a", "5.0"}});
    CHECK(table.csv() == "name,x,seed\nb,1.0000,1\na,5.0000,1\nb,2.0000,2\n");
}

TEST_CASE("the program of chapter 21 runs, and refuses bad input", "[ch21]") {
    const Outcome by_hand = run("ch21", {"--by-hand"});
    CHECK_THAT(by_hand.output, ContainsSubstring("0.8438  0.1142  0.0420"));
    CHECK_THAT(by_hand.output, !ContainsSubstring("one seed"));
    CHECK_THAT(run("ch21", {"--help"}).output, ContainsSubstring("Example"));
    CHECK_THAT(run("ch21", {"--positions", "spiral"}).errors, ContainsSubstring("spiral"));

    const ScratchFolder folder;
    const Arguments quick = {"--data", folder.path(), "--steps", "2", "--threads", "1"};
    write_corpus(folder, 3);
    CHECK_THAT(run("ch21", quick).errors, ContainsSubstring("99 bytes is too short"));
    write_corpus(folder, 4);
    const Outcome full = run(
        "ch21", quick + Arguments{"--full", "--positions", "relative", "--out", folder / "out"});
    CHECK(full.status == 0);
    CHECK_THAT(full.output, ContainsSubstring("Running text, three seeds"));
    CHECK(std::ranges::count(read_file(folder / "out/text.csv"), '\n') == 1 + 2 * 3);
    CHECK_THAT(read_file(folder / "out/loss.svg"), ContainsSubstring("relative"));
}

TEST_CASE("the program refuses a rate that is not a number", "[ch21]") {
    const Outcome outcome = run("ch21", {"--learning-rate", "nan"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, ContainsSubstring("must be a finite number, not nan"));
}
