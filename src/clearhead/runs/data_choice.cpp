#include "clearhead/runs/data_choice.hpp"

#include <utility>

#include "clearhead/formats/corpus_files.hpp"
#include "clearhead/formats/records.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/report/terminal.hpp"
#include "clearhead/runs/first_edition.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

namespace {

bool has_test_files(const Path& folder) {
    std::error_code missing;
    for (const Path& place : {folder, folder / "raw"}) {
        for (const auto& entry : std::filesystem::directory_iterator(place, missing)) {
            const std::string name = entry.path().filename().string();
            if (name.starts_with("test.") || name.starts_with("test_2016_flickr.")) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

void DataChoice::require_training_text() const {
    require(!train.empty() || (valid.empty() && test.empty()),
            "held-out text requires --train-source or --train-pairs, or --train-lines");
}

Corpus DataChoice::read(Split split, bool quiet) const {
    require_training_text();
    if (built_in()) {
        return built_in_corpus(pair, split);
    }
    if (!folder.empty()) {
        const bool absent = split == Split::test && !has_test_files(folder);
        return absent ? Corpus{} : read_split(folder, pair, split, format.encoding);
    }
    const FilePair& files = split == Split::train ? train : split == Split::valid ? valid : test;
    if (!files.text.empty()) {
        return without_sources(edition == Edition::first ? first_edition::read_documents(files.text)
                                                         : read_documents(files.text, format));
    }
    if (!files.lines.empty()) {
        Lines lines = read_lines(files.lines, format.encoding);
        const bool as_is = format.as_is || edition == Edition::first || lines.empty();
        return without_sources(as_is || !holds_records(lines.front())
                                   ? std::move(lines)
                                   : read_texts(files.lines, format));
    }
    if (!files.pairs.empty()) {
        Pairs pairs = read_pairs(files.pairs, layout, format.encoding);
        if (!quiet) {
            tell_line(pairs.summary);
        }
        return std::move(pairs.corpus);
    }
    return files.source.empty() ? Corpus{}
                                : read_corpus(files.source, files.target, format.encoding);
}

Documents DataChoice::read_for_training(bool quiet) const {
    if (!train.text.empty() && valid.empty()) {
        const Lines documents = read(Split::train).target;
        return edition == Edition::first ? first_edition::hold_out(documents) : hold_out(documents);
    }
    return {read(Split::train, quiet), read(Split::valid, quiet)};
}

void DataChoice::require_fit(const Recipe& recipe) const {
    require(train.lines.empty() || recipe.architecture != Architecture::encoder_decoder,
            "--train-lines has no translations; add --architecture decoder-only or encoder-only");
    const bool has_documents = !train.text.empty() || !valid.text.empty() || !test.text.empty();
    require(!has_documents || recipe.tokenizer == TokenizerKind::bytes,
            "--text needs a decoder-only model with tokenizer = bytes, as the preset 'text' has; "
            "--train-lines is for one sentence a line");
}

Corpus first_pairs(Corpus corpus, Size count) {
    if (count > 0 && count < corpus.source.size()) {
        corpus.source.resize(count);
        corpus.target.resize(count);
    }
    return corpus;
}

}  // namespace clearhead
