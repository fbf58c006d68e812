#include "settings/settings_form.h"

#include "common/theme.h"
#include "common/widgets.h"
#include "settings/number_field.h"

namespace epochscope::ui {
namespace {

/// Each row of fields is a line of labels, a line of editors and a line for a mistake.
constexpr int linesInRow = 3;

} // namespace

SettingsForm::SettingsForm() : m_mistake(plainLabel({}, "error")) {
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(space::normal);
    m_grid->setVerticalSpacing(0);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, 1);
    m_mistake->setParent(this);
    m_mistake->setObjectName("mistake");
    m_mistake->setWordWrap(true);
    m_mistake->setFont(smallFont());
    m_mistake->setContentsMargins(0, space::tight, 0, 0);
    m_mistake->hide();
}

void SettingsForm::addField(const QString& key, const QString& label, const QString& help, QWidget* editor) {
    QLabel* caption = plainLabel(label, "muted");
    caption->setFont(smallFont());
    caption->setContentsMargins(0, space::tight, 0, 1);
    caption->setToolTip(plainTip(help));
    editor->setObjectName(key);
    explain(editor, label, help);
    for (QWidget* widget : {static_cast<QWidget*>(caption), editor}) {
        widget->setParent(this);
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    m_fields.insert(key, {caption, editor});
}

void SettingsForm::addSetting(const SettingInfo& setting,
                              const std::function<void(const QString&, double)>& apply) {
    const QString label = translated(setting.label);
    const auto edit = [this, apply, label](double value) {
        clearMistake();
        apply(tr("Change %1").arg(label), value);
    };
    QWidget* editor = nullptr;
    if (setting.type == SettingInfo::Type::Choice) {
        auto* box = new ChoiceBox(setting.choices);
        connect(box, &QComboBox::activated, this, edit);
        editor = box;
    } else {
        auto* field = new NumberField(setting);
        connect(field, &NumberField::edited, this, edit);
        connect(field, &NumberField::mistyped, this,
                [this, key = setting.key](const QString& message) { showMistake(key, message); });
        editor = field;
    }
    addField(setting.key, label,
             translated(setting.help) + '\n' +
                 (setting.live ? tr("It can change while the network trains.")
                               : tr("Changing it starts the run again.")),
             editor);
}

QWidget* SettingsForm::editor(const QString& key) const {
    return m_fields.value(key).editor;
}

void SettingsForm::setValue(const QString& key, double value) const {
    if (auto* box = qobject_cast<QComboBox*>(editor(key))) {
        box->setCurrentIndex(static_cast<int>(value));
    } else if (auto* field = qobject_cast<NumberField*>(editor(key))) {
        field->setValue(value);
    }
}

void SettingsForm::restrict(std::function<Access(const std::string&)> accessTo) {
    m_accessTo = std::move(accessTo);
    arrange(m_wantedRows);
    for (const QString& key : m_fields.keys()) {
        setUsable(key, true);
    }
}

void SettingsForm::setUsable(const QString& key, bool isUsable) {
    editor(key)->setEnabled(isUsable && m_accessTo(key.toStdString()) == Access::Open);
}

void SettingsForm::arrange(const QList<QStringList>& wanted) {
    QList<QStringList> rows;
    bool hasGap = false;
    for (QStringList keys : m_wantedRows = wanted) {
        // A field that has lost its neighbour moves in with the next such.
        const bool isLeftOver = keys.removeIf([&](const QString& key) {
            return m_accessTo(key.toStdString()) == Access::Hidden;
        }) > 0;
        if (!keys.empty()) {
            isLeftOver&& hasGap ? rows.back().append(keys) : rows.append(keys);
            hasGap = isLeftOver && !hasGap;
        }
    }
    if (std::exchange(m_rows, rows) == rows && !rows.empty()) {
        return;
    }
    clearMistake();
    QMap<QString, Field> unused = m_fields;
    QWidget* previous = nullptr;
    for (int row = 0; row < rows.size(); ++row) {
        for (int column = 0; column < rows[row].size(); ++column) {
            const Field field = unused.take(rows[row][column]);
            int line = row * linesInRow;
            for (QWidget* widget : {static_cast<QWidget*>(field.label), field.editor}) {
                m_grid->removeWidget(widget);
                m_grid->addWidget(widget, line++, column, 1, rows[row].size() == 1 ? 2 : 1);
                widget->show();
            }
            if (previous != nullptr) {
                setTabOrder(previous, field.editor);
            }
            previous = field.editor;
        }
    }
    for (const Field& field : unused) {
        field.label->hide();
        field.editor->hide();
    }
}

int SettingsForm::rowOf(const QList<QStringList>& rows, const QString& key) {
    const auto row = std::ranges::find_if(rows, [&](const QStringList& keys) { return keys.contains(key); });
    return row == rows.end() ? -1 : static_cast<int>(row - rows.begin());
}

bool SettingsForm::showMistake(const QString& key, const QString& message) {
    const int row = rowOf(m_rows, key);
    if (row < 0) {
        return false;
    }
    clearMistake();
    setStyleFlag(editor(key), "invalid", true);
    m_grid->addWidget(m_mistake, row * linesInRow + 2, 0, 1, 2);
    m_mistake->setText(message);
    m_mistake->show();
    return true;
}

void SettingsForm::clearMistake() {
    m_grid->removeWidget(m_mistake);
    m_mistake->hide();
    for (const Field& field : std::as_const(m_fields)) {
        setStyleFlag(field.editor, "invalid", false);
    }
}

} // namespace epochscope::ui
