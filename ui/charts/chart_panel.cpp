#include "charts/chart_panel.h"

#include "charts/live_chart.h"
#include "common/data_painting.h"
#include "common/file_dialogs.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "studio/experiments.h"

#include <QMenu>

namespace epochscope::ui {
namespace {

/// The dot that ties a value to its curve.
class Swatch : public QWidget {
public:
    explicit Swatch(QColor Theme::* color) : m_color(color) {
        setFixedSize(space::normal + 2, space::normal + 2);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        paintDot(painter, QRectF(rect()).center(), space::tight + 0.5, theme().*m_color, false);
    }

private:
    QColor Theme::* m_color;
};

} // namespace

ChartPanel::ChartPanel(studio::Studio& studio, studio::Quantity quantity)
    : Card(tr("Error")), m_studio(studio), m_quantity(quantity), m_chart(new LiveChart) {
    header().setSpacing(space::tight);
    for (const auto& [label, color] :
         {std::pair(m_training, &Theme::positive), std::pair(m_validation, &Theme::negative)}) {
        label->setFont(smallFont());
        // Its width ignores its text, so that changing digits move nothing.
        const QString longest =
            (label == m_training ? tr("train %1") : tr("validation %1")).arg(valueText(8.88e-10) + ' ');
        label->setMaximumWidth(label->fontMetrics().horizontalAdvance(longest));

        header().addSpacing(space::tight);
        m_validationSwatch = new Swatch(color);
        header().addWidget(m_validationSwatch);
        header().addWidget(label, label->maximumWidth());
    }
    header().addStretch(1);
    addSwitches();
    body().addWidget(m_chart, 1);
    m_chart->setObjectName(quantity == studio::Quantity::Loss ? "errorChart" : "measureChart");
    m_chart->setAccessibleDescription(tr("Drag, or press Page Up and Page Down, to see the network as it "
                                         "was. Scroll, Shift-drag or press + to zoom; "
                                         "double-click or press 0 to see it all."));
    connect(&studio, &studio::Studio::runChanged, this, &ChartPanel::display);
    connect(&studio.experiments(), &studio::Experiments::changed, this, &ChartPanel::followOtherRuns);
    connect(m_chart, &LiveChart::rewound, this, [this](double x, int beyond) {
        m_studio.rewind({studio::stepAt(m_studio.snapshot(), x, along()), beyond});
    });
}

void ChartPanel::followOtherRuns() {
    m_overlays = studio::overlaysOf(m_studio.experiments(), m_quantity, along());
    display();
}

void ChartPanel::addSwitches() {
    m_whole = iconButton(
        "fit", tr("Zoom out"),
        tr("Follow the run again (0). To zoom in, scroll or Shift-drag on the chart, or press +."));
    m_whole->setEnabled(false);
    connect(m_whole, &QToolButton::clicked, m_chart, &LiveChart::zoomOut);
    connect(m_chart, &LiveChart::zoomChanged, this, [this](bool isZoomed) {
        m_whole->setEnabled(isZoomed);
        fitSwitches();
    });

    m_logarithmic->setText(tr("Log"));
    m_logarithmic->setCheckable(true);
    m_logarithmic->setFocusPolicy(Qt::TabFocus);
    explain(m_logarithmic, tr("Logarithmic scale"),
            tr("A logarithmic scale shows small improvements late in a run."));
    connect(m_logarithmic, &QToolButton::toggled, this, &ChartPanel::display);

    m_along->addItems({tr("Epochs"), tr("Seconds")});
    m_along->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    explain(m_along, tr("Horizontal axis"),
            tr("Plot against passes through the data, or against the time that the device spent training."));
    connect(m_along, &QComboBox::currentIndexChanged, this, &ChartPanel::followOtherRuns);

    QToolButton* save = saveButton(m_studio, *this);
    save->menu()->addAction(tr("Save as &CSV…"), this, [this] {
        saveTable(askSaveFile(this, tr("Save chart"), accessibleName().toLower(), "csv", tr("Tables")));
    });

    for (QWidget* widget : std::initializer_list<QWidget*>{m_along, m_logarithmic, m_whole, save}) {
        widget->setFont(smallFont());
        header().addWidget(widget);
    }
}

void ChartPanel::resizeEvent(QResizeEvent*) {
    fitSwitches();
}

void ChartPanel::fitSwitches() {
    // The values in the heading matter more than a switch that is not in use.
    const int values = (m_training->maximumWidth() + m_validation->maximumWidth()) * 19 / 20;
    int room = body().contentsRect().width() - header().sizeHint().width() - values;
    const std::array<std::pair<QWidget*, bool>, 2> switches{
        {{m_along, along() != studio::Along::Epochs}, {m_whole, m_whole->isEnabled()}}};
    const auto widthOf = [](const QWidget* widget) { return widget->sizeHint().width() + space::tight; };
    for (const auto& [widget, isInUse] : switches) {
        room += widget->isHidden() ? 0 : widthOf(widget);
    }
    for (const auto& [widget, isInUse] : switches) {
        const bool isShown = isInUse || room >= widthOf(widget);
        widget->setVisible(isShown);
        room -= isShown ? widthOf(widget) : 0;
    }
}

void ChartPanel::showEvent(QShowEvent*) {
    display();
}

void ChartPanel::display() {
    if (!m_studio.dataset() || isHidden()) {
        return;
    }
    const studio::Snapshot& snapshot = m_studio.snapshot();
    const Encoding& encoding = m_studio.dataset()->encoding;
    const bool isMeasure = m_quantity == studio::Quantity::Measure;
    const bool isPercent = isMeasure && encoding.classifies();
    const QString meanError = isMeasureRelative(encoding) ? tr("Mean error ÷ σ") : tr("Mean error");
    setTitle(isPercent ? tr("Accuracy") : (isMeasure ? meanError : tr("Error")));
    m_chart->setAccessibleName(accessibleName());
    m_logarithmic->setVisible(!isPercent);
    fitSwitches();

    const bool byEpoch = along() == studio::Along::Epochs;
    studio::ChartData curves = studio::chartData(snapshot, encoding, m_quantity, along());
    std::ranges::copy_if(m_overlays, std::back_inserter(curves.overlays),
                         [&](const studio::Overlay& overlay) {
                             return overlay.onlyRun == 0 || overlay.onlyRun != snapshot.number;
                         });
    m_chart->setData(
        std::move(curves),
        {byEpoch ? tr("epoch %1") : tr("after %1 s"),
         isPercent ? Scale::Percent : (m_logarithmic->isChecked() ? Scale::Logarithmic : Scale::Plain),
         byEpoch ? m_studio.design().training.epochs : 0.0, !m_studio.project().empty()});
    const auto latest = [&](const QList<QPointF>& points) {
        const auto kept = std::ranges::find(points, m_chart->curves().keptAt, &QPointF::x);
        return points.isEmpty() ? QString("–")
                                : m_chart->textOf((kept != points.end() ? *kept : points.back()).y());
    };
    m_training->display(tr("train %1").arg(latest(m_chart->curves().training)));
    for (QWidget* key : {m_validationSwatch, static_cast<QWidget*>(m_validation)}) {
        key->setVisible(!m_studio.dataset()->split.validation.empty());
    }
    m_validation->display(tr("validation %1").arg(latest(m_chart->curves().validation)));
}

void ChartPanel::saveTable(const QString& file) {
    if (!file.isEmpty()) {
        m_studio.attempt([&] {
            writeFile(toPath(file), studio::historyCsv(m_studio.snapshot(), m_studio.dataset()->encoding));
        });
    }
}

} // namespace epochscope::ui
