#include "clearhead/formats/text_files.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <utility>

#include "clearhead/formats/gzip.hpp"
#include "clearhead/formats/size_check.hpp"
#include "clearhead/platform/pipes.hpp"
#include "clearhead/platform/reading.hpp"
#include "clearhead/tensor/error.hpp"
#include "clearhead/tensor/types.hpp"
#include "clearhead/text/unicode.hpp"

namespace clearhead {

namespace {

std::string converted(std::string bytes, const std::string& encoding, const std::string& name) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    require(reinterpret_cast<std::intptr_t>(converter) != -1,
            "cannot read {} as {}; iconv --list names the encodings that this system knows", name,
            encoding);
    std::string text(4 * bytes.size() + 4, '\0');  // a character takes four bytes at most
    char* in = bytes.data();
    char* out = text.data();
    Size in_left = bytes.size();
    Size out_left = text.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv(converter, nullptr, nullptr, &out, &out_left);  // some hold their last letter back
    iconv_close(converter);
    text.resize(text.size() - out_left);
    require(in_left == 0, "{}, line {}: damaged {}", name, std::ranges::count(text, '\n') + 1,
            encoding);
    return text;
}

bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Office programs save more than the text, and their users can ask them not to.
void require_no_document(std::string_view bytes, const std::string& name) {
    constexpr std::string_view as_table = "save it as CSV UTF-8";
    constexpr std::string_view as_text = "save it as plain text in UTF-8";
    require(!bytes.starts_with("{\\rtf"), "{} is rich text (RTF); {}", name, as_text);
    require(!bytes.starts_with("%PDF-"), "{} is a PDF; {}", name, as_text);
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        const auto has = [&](std::string_view part) { return bytes.find(part) != bytes.npos; };
        require(!has("xl/workbook") && !has("opendocument.spreadsheet"), "{} is a workbook; {}",
                name, as_table);
        require(!has("word/document") && !has("opendocument.text"),
                "{} is a word processor's document; {}", name, as_text);
        require(!bytes.starts_with("PK"), "{} is a zip archive; unpack it first", name);
        fail(
            "{} is an Excel workbook or a Word document; save a workbook as CSV UTF-8, and a "
            "document as plain text in UTF-8",
            name);
    }
}

/// A byte-order mark says what a text is in, and otherwise the `encoding` does.
std::string as_utf8(std::string text, const std::string& name, const std::string& encoding) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (detail::is_gzip(text)) {
        text = detail::gunzip(text, name);
    }
    require_no_document(text, name);
    if (is_utf16(text) && !encoding.starts_with("UTF-32")) {
        return converted(std::move(text), "UTF-16", name);
    }
    if (text.starts_with(byte_order_mark)) {
        return text.substr(byte_order_mark.size());
    }
    return encoding.empty() ? std::move(text) : converted(std::move(text), encoding, name);
}

/// Checks the size of plain text as it arrives. Gzip is checked later, as it is unpacked.
detail::Inspector size_check(const std::string& name) {
    return [check = detail::SizeCheck(name),
            packed = std::optional<bool>()](std::string_view piece) mutable {
        packed = packed.value_or(detail::is_gzip(piece));
        if (!*packed) {
            check(piece);
        }
    };
}

/// Refuses what is not text, and drops the CR of each CR LF. The first line has the given number.
std::string checked_text(std::string_view given, const std::string& name, Size number) {
    require(number > 1 || given.find('\n') != given.npos || given.find('\r') == given.rfind('\r'),
            "{}: its lines end in CR alone, as on old Macs; convert it with: tr '\\r' '\\n'", name);
    if (const Size zero = given.find('\0'); zero != given.npos) {
        fail(
            "{}, line {}: a zero byte, so this is not text that Clearhead reads: UTF-8, or UTF-16 "
            "with a byte-order mark, either plain or gzipped",
            name, number + std::ranges::count(given.substr(0, zero), '\n'));
    }
    std::string text;
    text.reserve(given.size());
    for (Size first = 0; first < given.size(); ++number) {
        const Size end = std::min(given.find('\n', first), given.size());
        std::string_view line = given.substr(first, end - first);
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        require(is_utf8(line),
                "{}, line {}: not valid UTF-8; save it as UTF-8, or name the encoding, as "
                "in --encoding WINDOWS-1252",
                name, number);
        text += line;
        text += given.substr(end, 1);
        first = end + 1;
    }
    return text;
}

Lines cut_lines(std::string_view text) {
    Lines lines;
    lines.reserve(std::ranges::count(text, '\n') + 1);
    for (Size first = 0; first < text.size();) {
        const Size end = std::min(text.find('\n', first), text.size());
        lines.emplace_back(text.substr(first, end - first));
        first = end + 1;
    }
    return lines;
}

std::string text_of(std::string bytes, const std::string& name, const std::string& encoding) {
    const std::string given = as_utf8(std::move(bytes), name, encoding);
    require(static_cast<Size>(std::ranges::count(given, '\n')) <= line_count_limit,
            "{} is over the limit of {} lines", name, line_count_limit);
    return checked_text(given, name, 1);
}

const std::string standard_input = "standard input";

}  // namespace

Lines split_lines(std::string_view bytes, const std::string& name, const std::string& encoding) {
    size_check(name)(bytes);
    return cut_lines(text_of(std::string(bytes), name, encoding));
}

Lines read_lines(const Path& file, const std::string& encoding) {
    const std::string name = file.string();
    return cut_lines(
        text_of(detail::read_bytes(file, text_limit, size_check(name)), name, encoding));
}

std::string read_text(const Path& file, const std::string& encoding) {
    return text_of(detail::read_bytes(file, text_limit), file.string(), encoding);
}

Lines read_standard_input(const std::string& encoding) {
    return cut_lines(
        text_of(detail::read_bytes(stdin, standard_input, text_limit, size_check(standard_input)),
                standard_input, encoding));
}

void follow_standard_input(const std::function<void(const Lines&, Size first_line)>& use,
                           const std::string& encoding) {
    const detail::Inspector check = size_check(standard_input);
    std::string waiting;
    Size next_line = 1;
    const auto hand_over = [&](Size count) {
        const std::string bytes = waiting.substr(0, count);
        const Lines lines =
            cut_lines(next_line == 1 ? text_of(bytes, standard_input, encoding)
                                     : checked_text(bytes, standard_input, next_line));
        waiting.erase(0, count);
        use(lines, std::exchange(next_line, next_line + lines.size()));
    };
    detail::follow_input(text_limit, [&](std::string_view piece, bool pause) {
        check(piece);
        waiting += piece;
        const bool plain = encoding.empty() && !detail::is_gzip(waiting) && !is_utf16(waiting);
        if (pause && plain && waiting.find('\n') != std::string::npos) {
            hand_over(waiting.rfind('\n') + 1);
        }
    });
    hand_over(waiting.size());
}

}  // namespace clearhead
