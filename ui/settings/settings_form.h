#pragma once

#include "project/lesson.h"

#include <QGridLayout>
#include <QLabel>

#include <functional>

namespace epochscope::ui {

/// Fields in two columns, made from settings' descriptions. A mistake shows under its own row.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    SettingsForm();

    /// Adds a field for each of Owner's settings. `apply` gets the name of the edit and what `current`
    /// becomes. With `rows`, it adds only the fields in them, so arranged.
    template <class Owner>
    void addSettings(const std::function<Owner()>& current,
                     const std::function<void(const QString&, const Owner&)>& apply,
                     const QList<QStringList>& rows = {}) {
        for (const auto& setting : Owner::settings()) {
            if (!rows.empty() && rowOf(rows, setting.key) < 0) {
                continue;
            }
            addSetting(setting, [=, &setting](const QString& editName, double value) {
                Owner edited = current();
                setting.set(edited, value);
                apply(editName, edited);
            });
        }
        arrange(rows);
    }

    template <class Owner> void display(const Owner& owner) {
        for (const auto& setting : Owner::settings()) {
            setValue(setting.key, setting.get(owner));
        }
    }

    void addField(const QString& key, const QString& label, const QString& help, QWidget* editor);
    [[nodiscard]] QWidget* editor(const QString& key) const;

    /// Shows the fields with these keys, in this order. One alone on its row takes both columns.
    void arrange(const QList<QStringList>& wanted);

    /// For a lesson: leaves out the fields that are hidden, and disables the locked ones.
    void restrict(std::function<Access(const std::string&)> accessTo);
    /// A field that is locked stays disabled.
    void setUsable(const QString& key, bool isUsable);
    [[nodiscard]] bool hasFields() const { return !m_rows.empty(); }

    /// Returns false if no field that shows has this key.
    bool showMistake(const QString& key, const QString& message);
    void clearMistake();

private:
    /// -1 if the key is in none.
    static int rowOf(const QList<QStringList>& rows, const QString& key);
    void addSetting(const SettingInfo& setting, const std::function<void(const QString&, double)>& apply);
    void setValue(const QString& key, double value) const;

    struct Field {
        QLabel* label = nullptr;
        QWidget* editor = nullptr;
    };

    QGridLayout* m_grid = new QGridLayout(this);
    QLabel* m_mistake;
    QMap<QString, Field> m_fields;
    QList<QStringList> m_wantedRows;
    QList<QStringList> m_rows; ///< Those that show.
    std::function<Access(const std::string&)> m_accessTo = [](const std::string&) { return Access::Open; };
};

} // namespace epochscope::ui
