/// @file
/// A small canvas that writes SVG. The origin is at the top left, and y grows downwards.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// The colours of every picture. A picture brings its own paper, so they suit a dark page too.
namespace palette {
constexpr std::string_view none = "none";       ///< No fill, or no outline.
constexpr std::string_view paper = "#fbfaf7";   ///< The background.
constexpr std::string_view ink = "#22272e";     ///< Text.
constexpr std::string_view muted = "#667080";   ///< Text and lines that matter less.
constexpr std::string_view grid = "#e2e0da";    ///< Grid lines and quiet fills.
constexpr std::string_view blue = "#2563b0";    ///< The first series, and positive numbers.
constexpr std::string_view orange = "#d1600f";  ///< The second series, and negative numbers.
constexpr std::string_view green = "#1f8a63";   ///< The third series.
constexpr std::string_view purple = "#8250b8";  ///< The fourth series.
constexpr std::string_view red = "#c2344d";     ///< The fifth series.
constexpr std::string_view gold = "#a88400";    ///< The sixth series.

/// The colour of series number `index`. After eight they repeat.
std::string_view series(Size index);
/// `colour` thinned with paper: strength 0 is paper, and 1 the colour itself.
std::string tint(std::string_view colour, double strength);
}  // namespace palette

/// A place on the canvas, in pixels.
struct Point {
    double x = 0;  ///< From the left.
    double y = 0;  ///< From the top.
};

/// How a line is drawn.
struct Stroke {
    std::string_view colour = palette::ink;  ///< Any SVG colour.
    double width = 1.5;                      ///< In pixels.
    bool dashed = false;                     ///< Dashes in place of a solid line.
};

/// How a rectangle is drawn.
struct BoxStyle {
    std::string_view fill = palette::none;     ///< The inside.
    std::string_view outline = palette::none;  ///< The edge.
    double radius = 0;                         ///< Of the corners.
};

/// Which part of a text stands at its point.
enum class Anchor { start, middle, end };

/// How a text is drawn.
struct TextStyle {
    double size = 13;                        ///< In pixels.
    Anchor anchor = Anchor::start;           ///< Left, centre or right.
    std::string_view colour = palette::ink;  ///< Any SVG colour.
    bool bold = false;                       ///< For titles.
    double angle = 0;                        ///< Degrees clockwise around the point.
};

/// The text as it must be written inside XML or HTML to stay text.
std::string escape_xml(std::string_view text);

/// About how many pixels wide the text will be. The reader's fonts decide the exact width.
double text_width(std::string_view text, double size = 13);

/// A picture of a fixed size. What is drawn later covers what was drawn earlier.
class Canvas {
  public:
    /// An empty picture. The title is not drawn: it is for screen readers.
    Canvas(double width, double height, std::string_view title = "");

    double width() const { return width_; }    ///< In pixels.
    double height() const { return height_; }  ///< In pixels.

    /// A rectangle, from its top left corner.
    void rect(Point corner, double width, double height, const BoxStyle& style);
    /// A filled circle.
    void dot(Point centre, double radius, std::string_view colour);
    /// A straight line.
    void line(Point from, Point to, const Stroke& stroke = {});
    /// Straight lines through all the points.
    void path(const std::vector<Point>& points, const Stroke& stroke = {});
    /// One line of text, centred vertically on `at`.
    void text(Point at, std::string_view text, const TextStyle& style = {});
    /// Another picture, with its top left corner at `corner`.
    void place(Point corner, const Canvas& picture);

    /// The whole SVG file, on a light, rounded background.
    std::string svg() const;

  private:
    double width_;
    double height_;
    std::string title_;
    std::string elements_;
};

/// Several pictures in one, `per_row` to a row, under a title unless that is empty.
Canvas panels(const std::vector<Canvas>& pictures, Size per_row, std::string_view title = "");

}  // namespace clearhead
