#include "lab/part_view.h"

#include "common/file_dialogs.h"
#include "common/theme.h"
#include "workflow/lab_work.h"
#include "workflow/report_painting.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <fmt/format.h>

namespace epochscope::ui {

PartView::PartView(studio::Studio& studio, studio::BackgroundJob& job, const QString& name,
                   const QString& title, const QString& about, const std::function<Work()>& prepare)
    : Card(title), m_studio(studio), m_job(job) {
    setProperty("part", name);
    m_measure->setObjectName("measure");
    m_measure->setProperty("primary", true);
    m_measure->setMinimumWidth(fontMetrics().height() * 5);
    m_copy->setObjectName("copy");
    explain(m_copy, tr("Copy"), tr("Copy all of this as text, such as for a bug report."));
    m_findings->setObjectName("findings");
    m_failures->setObjectName("failures");
    m_progress->setTextVisible(false);
    m_canvas->setAccessibleName(title);
    QLabel* words = plainLabel(about, "muted");
    for (QLabel* label : {words, m_findings, m_failures}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    header().setSpacing(space::normal);
    header().addStretch(1);
    for (QWidget* button : std::initializer_list<QWidget*>{m_measure, m_copy, m_save}) {
        header().addWidget(button);
    }
    body().setSpacing(space::normal);
    for (QWidget* row :
         std::initializer_list<QWidget*>{words, m_progress, m_canvas, m_failures, m_findings}) {
        body().addWidget(row, row == m_canvas ? 1 : 0);
    }

    connect(m_measure, &QPushButton::clicked, this,
            [this, prepare] { m_isMeasuring ? m_job.cancel() : start(prepare); });
    connect(m_copy, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(QString::fromStdString(reportText(m_report, true)) +
                                              m_failures->text());
    });
    connect(&job, &studio::BackgroundJob::busyChanged, this, [this] { setMeasuring(false); });
    connect(&job, &studio::BackgroundJob::progressed, this,
            [this](double done) { m_progress->setValue(m_isMeasuring ? static_cast<int>(100 * done) : 0); });
    connect(this, &PartView::failed, this, [this](const QString& message) {
        constexpr int mostLetters = 500;
        m_failures->setText(message.trimmed().left(mostLetters));
        m_failures->show();
    });
    setMeasuring(false);
    display({});
}

QToolButton* PartView::createSaveButton() {
    QToolButton* button = iconButton("save", tr("Save"), tr("Save the picture or the numbers."));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    const auto add = [=, this](const QString& text, const char* suffix, const QString& kind, auto save) {
        button->menu()->addAction(text, this, [=, this] {
            const QString file = askSaveFile(this, tr("Save"), property("part").toString(), suffix, kind);
            if (!file.isEmpty()) {
                m_studio.attempt([&] { save(m_report, toPath(file)); });
            }
        });
    };
    add(tr("Save as &PNG…"), "png", tr("Pictures"), saveReportPicture);
    add(tr("Save as &CSV…"), "csv", tr("Tables"),
        [](const lab::Report& report, const Path& file) { writeFile(file, reportCsv(report)); });
    return button;
}

void PartView::start(const std::function<Work()>& prepare) {
    m_studio.attempt([&] {
        if (m_studio.devices().empty()) {
            throw InputError("There is no OpenCL device to measure.");
        }
        const auto show = [this, measurement = ++m_measurement](const lab::Report& report) {
            if (measurement == m_measurement && m_isMeasuring) {
                display(report);
            }
        };
        const auto measure = [this, show, work = prepare(), devices = m_studio.devices()](
                                 const Progress& progress) -> std::variant<lab::Report, QString> {
            const auto watcher = [&](const lab::Report& report, double done) {
                progress(done);
                QMetaObject::invokeMethod(this, [show, report] { show(report); }, Qt::QueuedConnection);
            };
            try {
                return work({devices, userProgramCache(), watcher}, progress);
            } catch (const std::runtime_error& error) {
                return studio::Refusal(error).message;
            }
        };
        m_studio.setTraining(false);
        m_job.cancel();
        m_job.start(measure, [this](const auto& outcome) {
            if (const auto* report = std::get_if<lab::Report>(&outcome)) {
                display(*report);
            } else {
                emit failed(std::get<QString>(outcome));
            }
        });
        m_failures->hide();
        setMeasuring(true);
    });
}

void PartView::clear() {
    if (m_isMeasuring) {
        m_job.cancel();
    }
    display({});
}

void PartView::setMeasuring(bool measuring) {
    m_isMeasuring = measuring;
    m_measure->setText(measuring ? tr("Cancel") : tr("Measure"));
    m_progress->setValue(0);
    m_canvas->update();
}

void PartView::display(const lab::Report& report) {
    m_report = report;
    for (const auto& [label, lines] :
         {std::pair(m_findings, &report.findings), std::pair(m_failures, &report.failures)}) {
        label->setText(QString::fromStdString(fmt::to_string(fmt::join(*lines, "\n"))));
        label->setHidden(lines->empty());
    }
    m_copy->setEnabled(!report.plots.empty());
    m_save->setEnabled(!report.plots.empty());
    m_canvas->update();
}

void PartView::paint(QPainter& painter, const QRectF& area) const {
    if (m_report.plots.empty()) {
        paintRemark(painter, area,
                    m_isMeasuring ? tr("Measuring…") : tr("Press Measure to try it on this machine."));
        return;
    }
    paintThemed(painter, area, m_report.plots);
}

} // namespace epochscope::ui
