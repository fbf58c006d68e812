#pragma once

#include "common/data_painting.h"
#include "studio/studio.h"

#include <QWidget>

namespace epochscope::ui {

/// A picture of one data set that follows the run.
class OutcomeView : public QWidget {
    Q_OBJECT

public:
    explicit OutcomeView(studio::Studio& studio);

protected:
    /// `pictures` are empty while there are none of this run.
    virtual void paint(QPainter& painter, const studio::Pictures& pictures) = 0;
    void paintEvent(QPaintEvent* event) final;

    [[nodiscard]] const Dataset& dataset() const { return *m_dataset; }
    [[nodiscard]] const studio::Pictures& pictures() const;
    [[nodiscard]] QString nameOfClass(std::size_t label) const {
        return className(m_source, m_dataset->encoding, label);
    }

    /// Goes on with the studio's data and its pictures.
    void takeData(const studio::Studio& studio);

private:
    std::shared_ptr<const Dataset> m_dataset;
    DataSource m_source;
    std::shared_ptr<const studio::Pictures> m_pictures;
};

} // namespace epochscope::ui
