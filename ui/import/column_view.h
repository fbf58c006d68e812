#pragma once

#include "studio/column_model.h"
#include "studio/studio.h"

#include <QTableView>

namespace epochscope::ui {

/// A table's columns with their guesses. A click or Enter on a guess offers the other choices.
class ColumnView : public QTableView {
    Q_OBJECT

public:
    explicit ColumnView(studio::Studio& studio);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void followDataset();
    void revealTarget();
    void fitRemarks();
    void offerChoices(const QModelIndex& index);

    studio::Studio& m_studio;
    studio::ColumnModel* m_model = new studio::ColumnModel(this);
};

} // namespace epochscope::ui
