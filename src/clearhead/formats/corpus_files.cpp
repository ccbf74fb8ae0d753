#include "clearhead/formats/corpus_files.hpp"

#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

namespace {

std::vector<std::string> file_stems(Split split) {
    if (split == Split::test) {
        return {"test_2016_flickr", "test"};
    }
    return {split == Split::train ? "train" : "val"};
}

Path find_side(const Path& folder, const std::string& language, Split split) {
    for (const Path& place : {folder, folder / "raw"}) {
        for (const std::string& stem : file_stems(split)) {
            for (const std::string& name :
                 {fmt::format("{}.{}", stem, language), fmt::format("{}.{}.gz", stem, language),
                  fmt::format("{}.lc.norm.tok.{}", stem, language)}) {
                if (std::filesystem::exists(place / name)) {
                    return place / name;
                }
            }
        }
    }
    fail("there is no {0}.{1} or {0}.{1}.gz in {2}", file_stems(split)[0], language,
         folder.string());
}

}  // namespace

Corpus read_corpus(const Path& source, const Path& target, const std::string& encoding) {
    Corpus corpus{read_lines(source, encoding), read_lines(target, encoding)};
    if (corpus.source.size() != corpus.target.size()) {
        const Lines& longer =
            corpus.source.size() > corpus.target.size() ? corpus.source : corpus.target;
        fail("{} has {} lines, but {} has {}; each line needs its translation{}", source.string(),
             corpus.source.size(), target.string(), corpus.target.size(),
             split_words(longer.back()).empty() ? " (the longer file ends in a blank line)" : "");
    }
    return corpus;
}

Corpus read_split(const Path& folder, const std::string& pair, Split split,
                  const std::string& encoding) {
    const Size hyphen = pair.find('-');
    require(hyphen != std::string::npos && hyphen > 0 && hyphen + 1 < pair.size(),
            "a language pair looks like de-en, not '{}'", pair);
    const Path source = find_side(folder, pair.substr(0, hyphen), split);
    const Path target = find_side(folder, pair.substr(hyphen + 1), split);
    const auto tokenised = [](const Path& file) { return file.stem().extension() == ".tok"; };
    require(tokenised(source) == tokenised(target), "only one of {} and {} is tokenised",
            source.string(), target.string());
    return read_corpus(source, target, encoding);
}

Corpus built_in_corpus(const std::string& pair, Split split) {
    require(pair == "de-en" || pair == "en-de", "the built-in corpus has de-en and en-de, not '{}'",
            pair);
    return read_split(data_folder() / "captions", pair, split);
}

}  // namespace clearhead
