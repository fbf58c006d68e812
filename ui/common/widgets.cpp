#include "common/widgets.h"

#include "common/theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QPainter>
#include <QPointer>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolTip>
#include <QWheelEvent>

namespace epochscope::ui {

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QString plainTip(const QString& text) {
    // Rich text also makes a long tip wrap.
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

void explain(QWidget* widget, const QString& name, const QString& help) {
    widget->setAccessibleName(name);
    widget->setAccessibleDescription(help);
    widget->setToolTip(plainTip(help));
}

QToolButton* iconButton(const QString& iconName, const QString& name, const QString& help) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName, &Theme::muted));
    button->setIconSize(QSize(16, 16) * theme().zoom);
    button->setFocusPolicy(Qt::TabFocus);
    explain(button, name, help);
    return button;
}

QWidget* tabRow() {
    auto* row = new QWidget;
    row->setObjectName("tabs");
    (new QHBoxLayout(row))->setContentsMargins({});
    return row;
}

QToolButton* addTab(QWidget& row, const QString& name, const QString& title) {
    auto* tab = new QToolButton(&row);
    tab->setObjectName(name);
    tab->setText(title);
    tab->setCheckable(true);
    tab->setAutoExclusive(true);
    tab->setChecked(row.layout()->count() == 0);
    tab->setFocusPolicy(Qt::TabFocus);
    row.layout()->addWidget(tab);
    return tab;
}

void setStyleFlag(QWidget* widget, const char* name, bool value) {
    if (widget->property(name).toBool() != value) {
        widget->setProperty(name, value);
        widget->style()->polish(widget);
    }
}

void commitTyping() {
    if (const QPointer<QWidget> field = QApplication::focusWidget()) {
        field->clearFocus();
        if (field) {
            field->setFocus();
        }
    }
}

QString translated(const char* text) {
    return QCoreApplication::translate("Settings", text);
}

ChoiceBox::ChoiceBox(Choices choices) {
    setItemDelegate(new QStyledItemDelegate(this));
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMaxVisibleItems(16);
    for (const Choice& choice : choices) {
        addItem(translated(choice.label));
        setItemData(count() - 1, plainTip(translated(choice.help)), Qt::ToolTipRole);
    }
}

void ChoiceBox::showPopup() {
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + space::wide);
    QComboBox::showPopup();
}

void ChoiceBox::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setProperty("role", role);
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && !wholeText().isEmpty()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTip(wholeText()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
    QPainter(this).drawText(
        contentsRect(), static_cast<int>(alignment()),
        fontMetrics().elidedText(wholeText().simplified(), Qt::ElideRight, contentsRect().width() + 1));
}

void Readout::display(const QString& value) {
    if (value != wholeText()) {
        setAccessibleName(value);
        update();
    }
}

ClearScroller::ClearScroller() {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setObjectName("seeThrough");
    viewport()->setObjectName("seeThrough");
}

void ClearScroller::setContent(QWidget* content) {
    setWidget(content);
    content->setAutoFillBackground(false);
}

Card::Card(const QString& title) : m_title(plainLabel({}, "heading")) {
    setObjectName("card");
    setTitle(title);
    m_title->setMinimumHeight(space::wide);
    m_header->setSpacing(space::normal);
    m_header->addWidget(m_title);
    m_body->setContentsMargins(space::loose, space::normal, space::loose, space::normal);
    m_body->setSpacing(space::tight);
    m_body->addLayout(m_header);
}

void Card::setTitle(const QString& title) {
    m_title->setText(title);
    setAccessibleName(title);
}

} // namespace epochscope::ui
