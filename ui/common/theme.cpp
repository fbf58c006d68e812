#include "common/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include <algorithm>
#include <array>
#include <cmath>

namespace epochscope::ui {
namespace {

Theme& currentTheme() {
    static Theme current;
    return current;
}

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Draws an SVG in the theme's colour of the moment.
class ThemedIcon : public QIconEngine {
public:
    ThemedIcon(QByteArray svg, QColor Theme::* color) : m_svg(std::move(svg)), m_color(color) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
        const QColor color =
            mode == QIcon::Disabled ? mix(theme().muted, theme().card, 0.4) : theme().*m_color;
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", color.name().toLatin1()))
            .render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        // A squeezed button asks for no pixels at all.
        QPixmap pixmap(size.expandedTo({1, 1}));
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(m_svg, m_color); }

private:
    QByteArray m_svg;
    QColor Theme::* m_color;
};

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.field, colors.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.muted);
    }
    palette.setColor(QPalette::Base, colors.card);
    palette.setColor(QPalette::AlternateBase, colors.field);
    palette.setColor(QPalette::PlaceholderText, colors.muted);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, colors.onAccent);
    palette.setColor(QPalette::Link, colors.accent);
    return palette;
}

} // namespace

QColor Theme::signedColor(double value) const {
    return mix(card, value < 0 ? negative : positive, std::abs(value));
}

QColor Theme::classColor(std::size_t label) const {
    constexpr std::array<QRgb, classColors - 2> further{0x14a37f, 0xcc6fb0, 0xd9bd1f, 0x7d879c,
                                                        0x9c5b32, 0x62cde6, 0xd8434e, 0x8f6be8};
    return label == 0 ? positive : (label == 1 ? negative : QColor(further.at((label - 2) % further.size())));
}

const Theme& theme() {
    return currentTheme();
}

void applyTheme(bool dark) {
    const QJsonObject colors =
        QJsonDocument::fromJson(resource(dark ? ":/themes/dark.json" : ":/themes/light.json")).object();
    const auto color = [&](const char* name) { return QColor(colors[name].toString()); };
    currentTheme() = {dark,
                      color("window"),
                      color("card"),
                      color("field"),
                      color("border"),
                      color("text"),
                      color("muted"),
                      color("accent"),
                      color("onAccent"),
                      color("danger"),
                      color("positive"),
                      color("negative"),
                      theme().zoom};

    QString style = resource(":/themes/style.qss");
    for (const QString& name : colors.keys()) {
        style.replace('@' + name + '@', colors[name].toString());
    }
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
    }
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(style);
}

void setZoom(double zoom) {
    static const QFont plain = QApplication::font();
    QFont font = plain;
    font.setPointSizeF(QFontInfo(plain).pointSizeF() * zoom);
    currentTheme().zoom = zoom;
    QApplication::setFont(zoom == 1 ? plain : font);
    if (zoom == 1) {
        // A widget whose style names a weight keeps the size that it had when that applied.
        qApp->setStyleSheet(qApp->styleSheet());
    }
}

QIcon icon(const QString& name, QColor Theme::* color) {
    return QIcon(new ThemedIcon(resource(":/icons/" + name + ".svg"), color));
}

QColor mix(const QColor& from, const QColor& to, double share) {
    const auto part = static_cast<float>(share > 0 ? std::min(share, 1.0) : 0);
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), part),
                            std::lerp(from.greenF(), to.greenF(), part),
                            std::lerp(from.blueF(), to.blueF(), part));
}

QColor withAlpha(QColor color, double alpha) {
    color.setAlphaF(static_cast<float>(alpha));
    return color;
}

QFont scaledFont(double factor, QFont::Weight weight) {
    QFont font = QApplication::font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    font.setWeight(weight);
    return font;
}

} // namespace epochscope::ui
