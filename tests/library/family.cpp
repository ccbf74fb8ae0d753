// Stack, EncoderOnly and DecoderOnly: which tokens reach which, and their files.

#include <algorithm>
#include <string>
#include <vector>

#include "clearhead/formats/model_files.hpp"
#include "support/support.hpp"

using namespace clearhead;
using namespace clearhead::test;

namespace {

StackConfig shape(PositionScheme positions = PositionScheme::sinusoidal, Size classes = 0) {
    return {.vocabulary = 12,
            .classes = classes,
            .layers = 2,
            .layer = {.d_model = 8, .heads = 3, .d_k = 4, .d_v = 2, .d_ff = 10, .norm = Norm::pre},
            .positions = positions,
            .max_length = 20};
}

auto every_scheme() {
    return Catch::Generators::values({PositionScheme::sinusoidal, PositionScheme::none,
                                      PositionScheme::learned, PositionScheme::relative,
                                      PositionScheme::rope, PositionScheme::alibi});
}

Ids sentence() {
    return {4, 5, 6, 7, end_id};
}

Ids changed_at(Size place) {
    Ids ids = sentence();
    ids[place] = 11;
    return ids;
}

/// A 1 for each row in which the two differ at all, and a 0 for the others.
std::string changed_rows(const Tensor& a, const Tensor& b) {
    std::string marks;
    for (Size i = 0; i < a.rows(); ++i) {
        marks += std::ranges::equal(row(a.value(), i), row(b.value(), i)) ? '0' : '1';
    }
    return marks;
}

/// Gives every weight a new value, so that none can be right by being left as it started.
void scramble(const Model& model) {
    Random random(5);
    for (Parameter p : model.parameters().all()) {
        p.tensor.assign(random_normal(p.tensor.rows(), p.tensor.columns(), 0.5, random));
    }
}

void edit_config(const Path& folder, const std::string& old_text, const std::string& new_text) {
    std::string text = read_file(folder / "config.json");
    write_file(folder / "config.json",
               text.replace(text.find(old_text), old_text.size(), new_text));
}

}  // namespace

TEST_CASE("in an encoder every token reaches every row, and no target does", "[family]") {
    const EncoderOnly model(shape(GENERATE(every_scheme())));
    const Tensor before = model.classify(sentence());
    for (Size j = 0; j < sentence().size(); ++j) {
        CHECK(changed_rows(before, model.classify(changed_at(j))) == "11111");
        CHECK(changed_rows(before, model.logits(sentence(), changed_at(j))) == "00000");
    }
}

TEST_CASE("in a decoder a token reaches its own row and the later ones", "[family]") {
    const DecoderOnly model(shape(GENERATE(every_scheme())));
    for (Size j = 0; j < sentence().size(); ++j) {
        CHECK(changed_rows(model.predict(sentence()), model.predict(changed_at(j))) ==
              std::string(j, '0') + std::string(5 - j, '1'));
        // As a target, it must not reach the row that is asked for it.
        CHECK(changed_rows(model.logits(Ids{}, sentence()), model.logits(Ids{}, changed_at(j))) ==
              std::string(j + 1, '0') + std::string(4 - j, '1'));
    }
}

TEST_CASE("the mask is all that tells the two models apart", "[family]") {
    const EncoderOnly encoder(shape(), 3);
    const DecoderOnly decoder(shape(), 3);
    check_close(encoder.stack(sentence(), Mask::causal()).value(),
                decoder.predict(sentence()).value(), 0);
    check_close(decoder.stack(sentence(), Mask::none()).value(),
                encoder.classify(sentence()).value(), 0);
}

TEST_CASE("a packed sentence gets the logits that it gets alone", "[family]") {
    const StackConfig config = shape(GENERATE(every_scheme()));
    const EncoderOnly encoder(config);
    const DecoderOnly decoder(config);
    scramble(encoder);
    scramble(decoder);
    const std::vector<Ids> sentences = {{8, 9, end_id}, {end_id}, sentence(), {10, 4, end_id}};
    const Sentences batch(sentences);
    const Tensor read = encoder.classify(batch);
    const Tensor written = decoder.logits(Sentences(std::vector<Ids>(sentences.size())), batch);
    for (Size s = 0; s < sentences.size(); ++s) {
        const Range own = batch.packing()[s];
        check_close(Block(read.value()).take_rows(own).copy(),
                    encoder.classify(sentences[s]).value(), 1e-4);
        check_close(Block(written.value()).take_rows(own).copy(),
                    decoder.logits(Ids{}, sentences[s]).value(), 1e-4);
    }
}

TEST_CASE("each model refuses examples that are meant for another", "[family]") {
    CHECK_THROWS_WITH(EncoderOnly(shape()).logits(sentence(), Ids{4, 5}),
                      ContainsSubstring("one target for each source token"));
    CHECK_THROWS_WITH(DecoderOnly(shape()).logits(sentence(), sentence()),
                      ContainsSubstring("reads no source"));
}

TEST_CASE("a saved single-stack model predicts as it did before", "[family][files]") {
    const ScratchFolder folder;
    const PositionScheme scheme = GENERATE(every_scheme());
    const EncoderOnly encoder(shape(scheme, 3));
    const DecoderOnly decoder(shape(scheme));
    scramble(encoder);
    scramble(decoder);
    save_encoder_only(encoder, folder / "e");
    save_decoder_only(decoder, folder / "d");
    save_decoder_only(decoder, folder / "half", Precision::half);
    check_close(load_encoder_only(folder / "e").classify(sentence()).value(),
                encoder.classify(sentence()).value(), 0);
    const Matrix expected = decoder.predict(sentence()).value();
    check_close(load_decoder_only(folder / "d").predict(sentence()).value(), expected, 0);
    check_close(load_decoder_only(folder / "half").predict(sentence()).value(), expected, 0.02);
    CHECK(load_decoder_only(folder / "d").config().max_length == 20);
}

TEST_CASE("a single-stack folder has the documented names", "[family][files]") {
    const ScratchFolder folder;
    save_encoder_only(EncoderOnly(shape(PositionScheme::relative, 3)), folder.path());
    std::string config = read_file(folder / "config.json");
    std::erase_if(config, [](char c) { return c == ' ' || c == '\n'; });
    CHECK(config == R"({"format_version":1,"architecture":"encoder-only","vocabulary":12,)"
                    R"("classes":3,"layers":2,"d_model":8,"heads":3,"d_k":4,"d_v":2,"d_ff":10,)"
                    R"("norm":"pre","positions":"relative","max_length":20})");
    const TensorFile file = read_safetensors(folder / "model.safetensors");
    for (const char* name : {"embedding.table", "stack.1.self_attention.w_q.weight",
                             "stack.final_norm.gain", "stack.relative_bias", "generator.bias"}) {
        CHECK(file.tensors.contains(name));
    }
}

TEST_CASE("a model of one architecture is not opened as another", "[family][files]") {
    const ScratchFolder folder;
    save_encoder_only(EncoderOnly(shape()), folder / "e");
    save_decoder_only(DecoderOnly(shape()), folder / "d");
    CHECK_THROWS_WITH(
        load_decoder_only(folder / "e"),
        ContainsSubstring("\"encoder-only\", but here the architecture must be decoder-only"));
    CHECK_THROWS_WITH(load_encoder_only(folder / "d"), ContainsSubstring("must be encoder-only"));
    CHECK_THROWS_WITH(load_model(folder / "e"), ContainsSubstring("must be encoder-decoder"));
    CHECK_THROWS_WITH(load_decoder_only(source_path("data/models/de-en")),
                      ContainsSubstring("\"encoder-decoder\""));
}

TEST_CASE("the clearhead program refuses a single-stack model", "[family][files]") {
    const ScratchFolder folder;
    save_decoder_only(DecoderOnly(shape()), folder / "d");
    const Outcome outcome =
        run("clearhead", {"translate", "--model", (folder / "d").string()}, "Hund\n");
    CHECK(outcome.status == 1);
    CHECK(outcome.output.empty());
    CHECK_THAT(
        outcome.errors,
        ContainsSubstring("\"decoder-only\", but here the architecture must be encoder-decoder"));
}

TEST_CASE("a damaged single-stack folder is refused", "[family][files]") {
    const ScratchFolder folder;
    CHECK_THROWS_WITH(load_decoder_only(folder.path()), ContainsSubstring("no config.json"));
    const auto refuses = [&](const std::string& from, const std::string& to, const char* cause) {
        save_decoder_only(DecoderOnly(shape()), folder.path());
        edit_config(folder.path(), from, to);
        CHECK_THROWS_WITH(load_decoder_only(folder.path()), ContainsSubstring(cause));
    };
    refuses("\"format_version\": 1", "\"format_version\": 4", "newer release");
    refuses("\"decoder-only\"", "7", "names no architecture");
    refuses("\"layers\": 2", "\"layers\": -2", "is damaged: layers must be a whole number");
    refuses("\"layers\": 2", "\"layers\": 0", "is damaged: layers must be from 1");
    refuses("\"layers\": 2", "\"layers\": 1", "matrices, but config.json describes");
    refuses("\"layers\": 2", "\"layers\": 3", "has no stack.2");
    refuses("\"d_ff\": 10", "\"d_ff\": 65536", "a model with at least");
    refuses("sinusoidal", "spiral", "positions must be one of");
}
