#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace epochscope::ui {

/// The one spacing scale, in pixels.
namespace space {
constexpr int tight = 4;
constexpr int normal = 8;
constexpr int loose = 12;
constexpr int wide = 24;
} // namespace space

struct Theme {
    bool isDark = false;
    QColor window, card, field, border, text, muted, accent, onAccent, danger;
    QColor positive, negative; ///< Blue and orange, which colour-blind viewers can tell apart.
    double zoom = 1;           ///< Of type and lines.

    static constexpr std::size_t classColors = 10;

    /// From `negative` at -1 through the card's colour to `positive` at 1.
    [[nodiscard]] QColor signedColor(double value) const;
    [[nodiscard]] QColor classColor(std::size_t label) const;
    /// For other runs on a chart, where blue and orange are the current one's.
    [[nodiscard]] QColor runColor(std::size_t index) const {
        return classColor(2 + index % (classColors - 2));
    }
};

const Theme& theme();
/// Restyles the whole application. Widgets get a PaletteChange event.
void applyTheme(bool dark);

/// For widgets made from now on.
void setZoom(double zoom);

/// An icon from resources/icons that follows the theme.
QIcon icon(const QString& name, QColor Theme::* color = &Theme::text);

QColor mix(const QColor& from, const QColor& to, double share);
QColor withAlpha(QColor color, double alpha);
QFont scaledFont(double factor, QFont::Weight weight = QFont::Normal);
inline QFont smallFont() {
    return scaledFont(0.88);
}

} // namespace epochscope::ui
