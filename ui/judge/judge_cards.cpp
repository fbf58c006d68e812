#include "judge/judge_cards.h"

#include "common/file_dialogs.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "outcome/confusion_view.h"
#include "studio/experiments.h"

#include <QPushButton>

#include <numeric>

namespace epochscope::ui {
namespace {

/// A card of plots that follow from one insight.
class PlotsCard : public ViewCard {
public:
    using Subject = std::function<std::shared_ptr<const void>(const studio::Insights&)>;
    using Plots = std::function<std::vector<Plot>(const studio::Insights&)>;

    PlotsCard(studio::Studio& studio, View view, Subject subjectIn, Plots plots)
        : ViewCard(studio, view), m_subject(std::move(subjectIn)), m_plots(std::move(plots)) {}
    using ViewCard::addToHeader;

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return m_subject(insights()); }
    void paint(QPainter& painter, const QRectF& area) override {
        paintThemed(painter, area, m_plots(insights()));
    }

    Subject m_subject;
    Plots m_plots;
};

class ClassesCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(ClassesCard)

public:
    explicit ClassesCard(studio::Studio& studio) : ViewCard(studio, View::Classes) {}

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().judgement; }

    void paint(QPainter& painter, const QRectF& whole) override {
        const auto& classes = insights().judgement->classes;
        const double line = painter.fontMetrics().height();
        std::vector<std::size_t> shown(classes.size());
        std::iota(shown.begin(), shown.end(), 0);
        const auto fitting = static_cast<std::size_t>(std::max(whole.height() / line - 1, 1.0));
        if (shown.size() > fitting) {
            std::ranges::stable_sort(shown, {},
                                     [&](std::size_t label) { return classes[label].recall.value_or(2); });
            shown.resize(fitting);
        }
        QRectF area = whole;
        const double pitch = std::min(whole.height() / static_cast<double>(shown.size() + 1), 1.7 * line);
        const auto cell = [&](const QRectF& row, int column) {
            return QRectF(row.left() + (0.1 + 0.3 * column) * row.width(), row.top(),
                          0.3 * row.width() - space::tight, row.height());
        };
        const auto paintName = [&](const QRectF& row, const QString& text, const QColor& color) {
            paintLabel(painter, {row.topLeft(), cell(row, 0).bottomRight()}, Qt::AlignLeft, text, color);
        };
        const QRectF header = takeTop(area, pitch);
        paintName(header,
                  shown.size() < classes.size()
                      ? tr("the worst %1 of %2").arg(shown.size()).arg(classes.size())
                      : tr("class (samples)"),
                  theme().muted);
        paintLabel(painter, cell(header, 1), Qt::AlignLeft, tr("precision"), theme().muted);
        paintLabel(painter, cell(header, 2), Qt::AlignLeft, tr("recall"), theme().muted);
        for (const std::size_t label : shown) {
            const QRectF row = takeTop(area, pitch);
            paintName(
                row,
                QString("%1 (%2)").arg(className(m_studio.design().data, m_studio.dataset()->encoding, label),
                                       countText(classes[label].samples)),
                theme().text);
            paintShare(painter, cell(row, 1), classes[label].precision);
            paintShare(painter, cell(row, 2), classes[label].recall);
        }
    }

    static void paintShare(QPainter& painter, const QRectF& box, std::optional<double> share) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(theme().positive, 0.25));
        painter.drawRoundedRect(
            QRectF(box.left(), box.top() + 1, box.width() * share.value_or(0), box.height() - 2), 3, 3);
        paintLabel(painter, box.translated(space::tight, 0), Qt::AlignLeft,
                   share ? percentText(100 * *share) : "–", theme().text);
    }
};

} // namespace

Card* confusionCard(studio::Studio& studio) {
    auto* card = new Card(translated(describe(View::Confusion).label));
    card->header().addStretch(1);
    card->header().addWidget(saveButton(studio, *card));
    card->setMinimumWidth(card->fontMetrics().height() * 12);
    QObject::connect(&studio, &studio::Studio::datasetChanged, card, [&studio, card] {
        delete card->findChild<ConfusionView*>();
        if (studio::suits(View::Confusion, studio.design(), studio.dataset()->encoding)) {
            auto* view =
                new ConfusionView(studio, [](const studio::Snapshot& run) { return run.insights.confusion; });
            view->setObjectName("judgedConfusion");
            view->setAccessibleName(card->accessibleName());
            card->body().addWidget(view, 1);
        }
    });
    return card;
}

Card* curvesCard(studio::Studio& studio) {
    auto* card = new PlotsCard(studio, View::Curves, &studio::Insights::judgement,
                               [](const studio::Insights& insights) { return insights.judgement->curves; });
    auto* samples = plainLabel({}, "muted");
    samples->setFont(smallFont());
    QObject::connect(&studio, &studio::Studio::runChanged, card, [&studio, samples] {
        const auto& judgement = studio.snapshot().insights.judgement;
        samples->setText(!judgement ? QString()
                                    : (studio.dataset()->split.validation.empty()
                                           ? QObject::tr("on %1 training samples")
                                           : QObject::tr("on %1 validation samples"))
                                          .arg(countText(judgement->samples)));
    });
    auto* report = new QPushButton(QObject::tr("Save report…"));
    report->setObjectName("saveReport");
    explain(report, report->text(),
            QObject::tr("Save all of this, and the score on the test set, as one HTML file."));
    QObject::connect(report, &QPushButton::clicked, card, [&studio, card] { askToSaveReport(studio, card); });
    card->header().setSpacing(space::normal);
    card->addToHeader(samples);
    card->addToHeader(report);
    return card;
}

Card* baselinesCard(studio::Studio& studio) {
    return new PlotsCard(
        studio, View::Baselines,
        [](const studio::Insights& insights) { return insights.baselines ? insights.judgement : nullptr; },
        [](const studio::Insights& insights) {
            return std::vector{baselinePlot(insights.judgement->metrics, *insights.baselines)};
        });
}

Card* classesCard(studio::Studio& studio) {
    return new ClassesCard(studio);
}

Card* importanceCard(studio::Studio& studio) {
    return new PlotsCard(
        studio, View::Importance, &studio::Insights::importance, [](const studio::Insights& insights) {
            return std::vector{Plot{.kind = Plot::Kind::Bars, .title = {}, .entries = *insights.importance}};
        });
}

void askToSaveReport(studio::Studio& studio, QWidget* parent) {
    const QString file =
        askSaveFile(parent, QObject::tr("Save report"), QString::fromStdString(studio.design().title), "html",
                    QObject::tr("Web pages"));
    if (!file.isEmpty()) {
        studio.experiments().saveReport(toPath(file));
    }
}

} // namespace epochscope::ui
