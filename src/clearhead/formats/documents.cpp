#include "clearhead/formats/documents.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "clearhead/formats/records.hpp"
#include "clearhead/formats/text_files.hpp"
#include "clearhead/platform/replacing.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/text/unicode.hpp"
#include "clearhead/text/windows.hpp"

namespace clearhead {
namespace {

constexpr std::string_view learn_as_is = "to learn the file as it stands, add --as-is";

Lines text_column(const Table& table, const std::string& name) {
    const Lines& keys = table.rows.front().cells;
    const auto is_text = [](const std::string& key) { return lowercase(normalise(key)) == "text"; };
    const auto column = static_cast<Size>(std::ranges::find_if(keys, is_text) - keys.begin());
    require(column < keys.size(), "{} has no field or column called text, but {:.200}; {}", name,
            fmt::format("{}", fmt::join(keys, ", ")), learn_as_is);
    Lines texts;
    for (Size i = 1; i < table.rows.size(); ++i) {
        const TableRow& row = table.rows[i];
        require(row.cells.empty() || row.width > column, "{}, line {}: there is no text", name,
                row.line);
        texts.emplace_back(row[column]);
    }
    return texts;
}

bool is_markup(std::string_view text) {
    const std::string opening =
        lowercase(text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()), 14));
    return opening == "<!doctype html" || opening.starts_with("<html") ||
           opening.starts_with("<?xml");
}

/// What a file manager leaves in a folder, and a run that is being saved there, are no documents.
bool is_passed_over(const Path& path) {
    const std::string name = path.filename().string();
    return name.starts_with('.') || name == "Thumbs.db" || name == "desktop.ini" ||
           name == "__MACOSX" || is_taken(path / "checkpoint.safetensors");
}

std::set<Path> files_at(const Path& path) {
    if (!std::filesystem::is_directory(path)) {
        return {path};
    }
    std::set<Path> files;
    for (std::filesystem::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
        if (is_passed_over(entry->path())) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file()) {
            files.insert(entry->path());
        }
    }
    return files;
}

}  // namespace

Lines read_texts(const Path& file, const TextFormat& format) {
    std::string text = read_text(file, format.encoding);
    const std::string name = file.string();
    const Path unpacked = file.extension() == ".gz" ? file.stem() : file;
    const std::string extension = lowercase(unpacked.extension().string());
    const bool is_table = (extension == ".csv" || extension == ".tsv") && !text.empty();
    if (!format.as_is && (is_table || holds_records(text))) {
        const bool one_column = is_table && lowercase(text.substr(0, 5)) == "text\n";
        const TableFormat cells = one_column ? TableFormat{Quotes::cells, '\t'} : TableFormat{};
        return text_column(split_table(std::move(text), name, cells), name);
    }
    require(format.as_is || !is_markup(text), "{} is HTML or XML; save it as plain text, or {}",
            name, learn_as_is);
    Lines whole;
    whole.push_back(std::move(text));
    return whole;
}

Lines read_documents(const std::vector<std::string>& paths, const TextFormat& format) {
    Lines documents;
    for (const std::string& path : paths) {
        for (const Path& file : files_at(path)) {
            for (const std::string& text : read_texts(file, format)) {
                for (const std::string_view document : split_documents(text)) {
                    if (document.find_first_not_of(" \t\n") != document.npos) {
                        documents.emplace_back(document);
                    }
                }
            }
        }
    }
    require(!documents.empty(), "{} has no text", fmt::join(paths, " and "));
    return documents;
}

}  // namespace clearhead
