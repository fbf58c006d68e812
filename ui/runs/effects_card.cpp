#include "common/number_text.h"
#include "common/theme.h"
#include "runs/runs_cards.h"
#include "studio/experiments.h"

#include <QPushButton>

namespace epochscope::ui {
namespace {

class EffectsCard : public Card {
    Q_DECLARE_TR_FUNCTIONS(EffectsCard)

public:
    explicit EffectsCard(studio::Studio& studio) : Card({}), m_experiments(studio.experiments()) {
        m_useRate->setObjectName("useRate");
        m_setting->setObjectName("effectOf");
        m_setting->setFont(smallFont());
        m_setting->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        explain(m_setting, tr("Setting to show"), tr("Which setting's effect is drawn."));
        explain(m_canvas, translated(describe(View::Effects).label),
                tr("Each dot is a run, and the line joins their medians."));
        header().setSpacing(space::tight);
        header().addStretch(1);
        header().addWidget(m_setting);
        header().addWidget(m_useRate);
        header().addWidget(saveButton(studio, *this));
        body().addWidget(m_canvas, 1);
        connect(&m_experiments, &studio::Experiments::changed, this, &EffectsCard::display);
        connect(m_setting, &QComboBox::activated, this, [this] {
            m_chosen = m_setting->currentText();
            m_canvas->update();
        });
        connect(m_useRate, &QPushButton::clicked, this, [this, &studio] {
            TrainingSettings settings = studio.design().training;
            settings.rate = m_experiments.rateTrial().value().rate.value();
            studio.changeTraining(tr("Change Rate"), settings);
        });
        display();
    }

private:
    void showEvent(QShowEvent*) override { m_experiments.setWatched(this, true); }
    void hideEvent(QHideEvent*) override { m_experiments.setWatched(this, false); }

    void display() {
        const auto& trial = m_experiments.rateTrial();
        setTitle(trial ? tr("Rate finder") : tr("Effect"));
        m_useRate->setVisible(trial && trial->rate);
        m_useRate->setText(tr("Use %1").arg(valueText(trial ? trial->rate.value_or(0) : 0)));
        m_useRate->setToolTip(plainTip(trial ? QString::fromStdString(trial->finding) : QString()));
        const auto& plots = m_experiments.list()->effects;
        m_setting->clear();
        for (const Plot& plot : plots) {
            m_setting->addItem(QString::fromStdString(plot.xName));
        }
        // Until one is chosen, the setting with the most values, which is what a sweep varied.
        const auto richest = std::ranges::max_element(
            plots, {}, [](const Plot& plot) { return plot.series.back().points.size(); });
        m_setting->setCurrentIndex(static_cast<int>(richest - plots.begin()));
        m_setting->setCurrentText(m_chosen);
        m_setting->setVisible(!trial && m_setting->count() > 1);
        m_canvas->update();
    }

    void paint(QPainter& painter, const QRectF& area) const {
        if (const auto& trial = m_experiments.rateTrial()) {
            paintThemed(painter, area, std::span(&trial->plot, 1));
        } else if (m_setting->count() > 0) {
            paintThemed(painter, area,
                        std::span(m_experiments.list()->effects).subspan(m_setting->currentIndex(), 1));
        } else {
            paintRemark(painter, area,
                        tr("Once finished runs differ in a setting, its effect is drawn here."));
        }
    }

    studio::Experiments& m_experiments;
    QString m_chosen;
    ChoiceBox* m_setting = new ChoiceBox;
    QPushButton* m_useRate = new QPushButton;
    Canvas* m_canvas = new Canvas(std::bind_front(&EffectsCard::paint, this));
};

} // namespace

Card* effectsCard(studio::Studio& studio) {
    return new EffectsCard(studio);
}

} // namespace epochscope::ui
