#pragma once

#include "network/choice.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

// Small parts that keep every panel alike.
namespace epochscope::ui {

/// A label that never takes its text for HTML. `role` is heading, muted or error.
QLabel* plainLabel(const QString& text = {}, const char* role = "");

/// Gives a widget its accessible name and a tooltip that teaches. Both stay plain text.
void explain(QWidget* widget, const QString& name, const QString& help);
QString plainTip(const QString& text);

QToolButton* iconButton(const QString& iconName, const QString& name, const QString& help);

/// A row for `addTab` to fill. Its first tab starts chosen.
QWidget* tabRow();
QToolButton* addTab(QWidget& row, const QString& name, const QString& title);

/// Sets a property that the style sheet looks at.
void setStyleFlag(QWidget* widget, const char* name, bool value);

/// Applies what is typed but not yet entered, as a click elsewhere would. For commands given by key.
void commitTyping();

/// The words of a setting's or choice's description, translated.
QString translated(const char* text);

/// A combo box that the wheel passes over, so that scrolling a panel edits nothing.
class ChoiceBox : public QComboBox {
public:
    explicit ChoiceBox(Choices choices = {});
    void showPopup() override;

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// One line of text, shortened where there is no room, with the whole in its tooltip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* role = "");
    [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

    [[nodiscard]] virtual QString wholeText() const { return text(); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// The same for a value that changes with each frame. Unlike a QLabel it does not make the whole window lay
/// itself out again.
class Readout : public ElidedLabel {
public:
    Readout() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); }
    void display(const QString& value);
    [[nodiscard]] QString wholeText() const override { return accessibleName(); }
};

/// Scrolls its content over whatever lies behind it. It takes no focus.
class ClearScroller : public QScrollArea {
public:
    ClearScroller();
    /// Deletes what it held.
    void setContent(QWidget* content);
};

/// A rounded panel with a heading.
class Card : public QFrame {
public:
    explicit Card(const QString& title);

    void setTitle(const QString& title);
    [[nodiscard]] QHBoxLayout& header() const { return *m_header; }
    [[nodiscard]] QVBoxLayout& body() const { return *m_body; }

private:
    QLabel* m_title;
    QHBoxLayout* m_header = new QHBoxLayout;
    QVBoxLayout* m_body = new QVBoxLayout(this);
};

} // namespace epochscope::ui
