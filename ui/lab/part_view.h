#pragma once

#include "common/view_card.h"
#include "lab/parts.h"

#include <QProgressBar>
#include <QPushButton>

namespace epochscope::ui {

/// One part of the lab: its controls, its plots as they grow, and what it found.
class PartView : public Card {
    Q_OBJECT

public:
    using Work = std::function<lab::Report(lab::Bench, const Progress&)>;

    /// The parts share `job`, so that two never measure at once. `prepare` takes what it needs from the
    /// window, and returns what to do off its thread.
    PartView(studio::Studio& studio, studio::BackgroundJob& job, const QString& name, const QString& title,
             const QString& about, const std::function<Work()>& prepare);

    void addControl(QWidget* control) { header().insertWidget(m_controls++, control); }
    /// Pauses training, which would disturb the measurement.
    void start(const std::function<Work()>& prepare);
    void display(const lab::Report& report);
    /// Drops what it shows, and what it is measuring.
    void clear();
    [[nodiscard]] const lab::Report& report() const { return m_report; }

signals:
    void failed(const QString& message);

private:
    QToolButton* createSaveButton();
    void setMeasuring(bool measuring);
    void paint(QPainter& painter, const QRectF& area) const;

    studio::Studio& m_studio;
    studio::BackgroundJob& m_job;
    lab::Report m_report;
    std::uint64_t m_measurement = 0;
    bool m_isMeasuring = false;
    int m_controls = 2;
    QPushButton* m_measure = new QPushButton;
    QPushButton* m_copy = new QPushButton(tr("Copy"));
    QToolButton* m_save = createSaveButton();
    QProgressBar* m_progress = new QProgressBar;
    QLabel* m_findings = plainLabel();
    QLabel* m_failures = plainLabel({}, "error");
    Canvas* m_canvas = new Canvas(std::bind_front(&PartView::paint, this));
};

} // namespace epochscope::ui
