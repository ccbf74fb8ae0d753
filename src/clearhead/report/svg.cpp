#include "clearhead/report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "clearhead/report/labels.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {
namespace {

/// A tenth of a pixel is as fine as anyone can see, and keeps files small.
std::string pixels(double value) {
    const std::string text = format_number(value, 1);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string attribute(std::string_view name, std::string_view value) {
    return fmt::format(" {}=\"{}\"", name, escape_xml(value));
}

/// Red, green or blue (0, 1 or 2) of "#rrggbb".
double channel(std::string_view colour, Size index) {
    return std::stoi(std::string(colour.substr(1 + 2 * index, 2)), nullptr, 16);
}

}  // namespace

std::string_view palette::series(Size index) {
    constexpr std::array colours{blue, orange, green, purple, red, gold, muted, ink};
    return colours[index % colours.size()];
}

std::string palette::tint(std::string_view colour, double strength) {
    require(
        colour.size() == 7 && colour.find_first_not_of("0123456789abcdefABCDEF", 1) == colour.npos,
        "the colour '{}' is not of the form #rrggbb", colour);
    const double share = std::isnan(strength) ? 0 : std::clamp(strength, 0.0, 1.0);
    std::string mixed = "#";
    for (Size i = 0; i < 3; ++i) {
        const double level = std::lerp(channel(paper, i), channel(colour, i), share);
        mixed += fmt::format("{:02x}", std::lround(level));
    }
    return mixed;
}

std::string escape_xml(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    std::string escaped;
    for (const char c : displayable(text)) {
        if (const Size index = special.find(c); index != std::string_view::npos) {
            escaped += entities[index];
        } else {
            escaped += c;
        }
    }
    return escaped;
}

double text_width(std::string_view text, double size) {
    return 0.62 * size * static_cast<double>(display_width(text));  // errs on the wide side
}

Canvas::Canvas(double width, double height, std::string_view title)
    : width_(std::ceil(width)), height_(std::ceil(height)), title_(title) {
    require(width > 0 && height > 0, "a picture cannot be {} by {} pixels", width, height);
}

void Canvas::rect(Point corner, double width, double height, const BoxStyle& style) {
    elements_ += fmt::format(
        "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"{}{}{}/>\n", pixels(corner.x),
        pixels(corner.y), pixels(width), pixels(height), attribute("fill", style.fill),
        style.outline == palette::none ? "" : attribute("stroke", style.outline),
        style.radius > 0 ? attribute("rx", pixels(style.radius)) : "");
}

void Canvas::dot(Point centre, double radius, std::string_view colour) {
    elements_ += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"{}/>\n", pixels(centre.x),
                             pixels(centre.y), pixels(radius), attribute("fill", colour));
}

void Canvas::line(Point from, Point to, const Stroke& stroke) {
    path({from, to}, stroke);
}

void Canvas::path(const std::vector<Point>& points, const Stroke& stroke) {
    std::string places;
    for (const Point& point : points) {
        places +=
            fmt::format("{}{},{}", places.empty() ? "" : " ", pixels(point.x), pixels(point.y));
    }
    elements_ += fmt::format("<polyline points=\"{}\" fill=\"none\"{} stroke-width=\"{}\"{}/>\n",
                             places, attribute("stroke", stroke.colour), pixels(stroke.width),
                             stroke.dashed ? attribute("stroke-dasharray", "4 5") : "");
}

void Canvas::text(Point at, std::string_view text, const TextStyle& style) {
    if (text.empty()) {
        return;
    }
    std::string attributes = attribute("font-size", pixels(style.size));
    attributes += attribute("fill", style.colour);
    if (style.anchor != Anchor::start) {
        attributes += attribute("text-anchor", style.anchor == Anchor::end ? "end" : "middle");
    }
    if (style.bold) {
        attributes += attribute("font-weight", "600");
    }
    if (style.angle != 0) {
        attributes += fmt::format(" transform=\"rotate({} {} {})\"", pixels(style.angle),
                                  pixels(at.x), pixels(at.y));
    }
    elements_ += fmt::format("<text x=\"{}\" y=\"{}\" dy=\".35em\"{}>{}</text>\n", pixels(at.x),
                             pixels(at.y), attributes, escape_xml(text));
}

void Canvas::place(Point corner, const Canvas& picture) {
    elements_ += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", pixels(corner.x),
                             pixels(corner.y), picture.elements_);
}

std::string Canvas::svg() const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
        "viewBox=\"0 0 {0} {1}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
        "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{2}</title>\n"
        "<rect width=\"{0}\" height=\"{1}\" rx=\"10\" fill=\"{3}\"/>\n{4}</svg>\n",
        pixels(width_), pixels(height_), escape_xml(title_), palette::paper, elements_);
}

Canvas panels(const std::vector<Canvas>& pictures, Size per_row, std::string_view title) {
    require(!pictures.empty() && per_row > 0, "panels need a picture, and at least one to a row");
    std::vector<Point> corners;
    Point next{0, title.empty() ? 0.0 : 34.0};
    Point extent{text_width(title, 17) + 40, next.y};
    for (Size i = 0; i < pictures.size(); ++i) {
        if (i % per_row == 0) {
            next = {0, extent.y};
        }
        corners.push_back(next);
        next.x += pictures[i].width();
        extent = {std::max(extent.x, next.x), std::max(extent.y, next.y + pictures[i].height())};
    }
    Canvas canvas(extent.x, extent.y, title);
    canvas.text({extent.x / 2, 22}, title, {.size = 16, .anchor = Anchor::middle, .bold = true});
    for (Size i = 0; i < pictures.size(); ++i) {
        canvas.place(corners[i], pictures[i]);
    }
    return canvas;
}

}  // namespace clearhead
