#pragma once

#include "common/widgets.h"
#include "import/column_view.h"
#include "settings/settings_form.h"

#include <QPushButton>

namespace epochscope::ui {

/// Shows what was read and every guess about it, before any training.
class ImportPage : public QWidget {
    Q_OBJECT

public:
    explicit ImportPage(studio::Studio& studio);

signals:
    /// The user is content, and wants to see the network.
    void accepted();

private:
    QWidget* createSide();
    void display();
    [[nodiscard]] QString goalText() const;

    studio::Studio& m_studio;
    ElidedLabel* m_title = new ElidedLabel;
    ElidedLabel* m_goal = new ElidedLabel("muted");
    ColumnView* m_columns;
    ClearScroller* m_classes = new ClearScroller;
    SettingsForm* m_settings = new SettingsForm;
    QLabel* m_notes = plainLabel();
    QPushButton* m_useGroups = new QPushButton(tr("Split by these groups"));
};

} // namespace epochscope::ui
