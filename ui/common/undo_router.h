#pragma once

#include <QKeyEvent>
#include <QLineEdit>

namespace epochscope::ui {

/// A text field keeps Undo and Redo to itself. This passes them on to the window unless the field
/// holds typing that is not yet applied.
class UndoRouter : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* receiver, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride) {
            return false;
        }
        const auto* keys = static_cast<QKeyEvent*>(event);
        const auto* widget = qobject_cast<QWidget*>(receiver);
        const bool isUndo = keys->matches(QKeySequence::Undo) || keys->matches(QKeySequence::Redo) ||
                            keys->keyCombination() == (Qt::CTRL | Qt::Key_Y);
        if (!isUndo || widget == nullptr || widget->window() != parent()) {
            return false;
        }
        const auto* field = widget->inherits("QAbstractSpinBox") ? widget->findChild<const QLineEdit*>()
                                                                 : qobject_cast<const QLineEdit*>(widget);
        return field != nullptr && !field->isModified();
    }
};

} // namespace epochscope::ui
