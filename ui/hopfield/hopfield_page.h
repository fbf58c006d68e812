#pragma once

#include "common/view_card.h"

#include <QPushButton>
#include <QTimer>

namespace epochscope::ui {

/// Draw patterns, store them, spoil one, and watch it come back while the energy falls.
class HopfieldPage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(HopfieldPage)

public:
    explicit HopfieldPage(studio::Studio& studio);

    /// Plays the recall from the cue, flip by flip.
    void recall();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Card* createBoard();
    Card* createShelf();
    QPushButton* addButton(QBoxLayout& row, const char* name, const QString& text, const QString& help,
                           const std::function<void()>& action);
    void edit(const QString& name, const std::function<void(Hopfield&)>& change);
    void setCue(const QString& name, const Pattern& cue);
    void choose(std::size_t pattern);
    void draw(std::size_t pixel, bool startsStroke);
    void press(QObject* watched, int key);
    void play();
    void refresh();

    [[nodiscard]] const Hopfield& network() const { return m_studio.design().hopfield.value(); }
    /// Null until the device has answered for the network as it is.
    [[nodiscard]] const Recall* answer() const { return m_studio.snapshot().recall.get(); }
    /// The cue after the flips that have been played.
    [[nodiscard]] Pattern state() const;
    [[nodiscard]] QString statusText() const;
    [[nodiscard]] QRectF boardArea() const;
    [[nodiscard]] std::vector<QRectF> shelfAreas() const;
    void paintBoard(QPainter& painter) const;
    void paintShelf(QPainter& painter, const QRectF& area) const;
    void paintEnergy(QPainter& painter, const QRectF& area) const;

    studio::Studio& m_studio;
    Canvas* m_board;
    Canvas* m_shelf;
    QLabel* m_status = plainLabel({}, "muted");
    QLabel* m_load = plainLabel({}, "muted");
    QTimer m_clock;
    std::optional<std::size_t> m_played; ///< Flips, once recall has been asked for.
    std::size_t m_cursor = 0;            ///< A pixel, for the keyboard.
    std::size_t m_chosen = 0;            ///< A stored pattern.
    std::int8_t m_pen = 1;
    unsigned m_draws = 0; ///< So that each spoiling differs.
};

/// Ink on the theme's ground.
QImage patternImage(const Pattern& pattern, unsigned side);

} // namespace epochscope::ui
