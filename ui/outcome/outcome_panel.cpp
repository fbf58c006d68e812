#include "outcome/outcome_panel.h"

#include "common/theme.h"
#include "outcome/confusion_view.h"
#include "outcome/fit_view.h"
#include "outcome/plane_view.h"
#include "studio/picture_taker.h"

namespace epochscope::ui {

OutcomePanel::OutcomePanel(studio::Studio& studio) : Card({}), m_studio(studio) {
    m_subtitle->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_subtitle->setFont(smallFont());
    header().addWidget(m_subtitle, 1);
    setMinimumWidth(fontMetrics().height() * 15);
    connect(&studio, &studio::Studio::datasetChanged, this, &OutcomePanel::chooseView);
}

void OutcomePanel::chooseView() {
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    delete m_view;
    m_subtitle->setText(dataset.split.validation.empty() ? tr("training samples") : tr("validation samples"));
    if (studio::InputPlane::suits(encoding)) {
        setTitle(encoding.classifies()
                     ? tr("Decision boundary")
                     : (encoding.inputs.size() == 1 ? tr("Fitted curve") : tr("Fitted surface")));
        m_subtitle->clear();
        m_view = new PlaneView(m_studio);
    } else if (!encoding.classifies()) {
        setTitle(tr("Predicted against actual"));
        m_view = new FitView(m_studio);
    } else if (encoding.classes.size() <= studio::maxConfusionClasses) {
        setTitle(tr("Confusion matrix"));
        m_view = new ConfusionView(m_studio);
    } else {
        setTitle(tr("Confusion matrix"));
        QLabel* note = plainLabel(tr("%1 classes are too many to draw. The limit is %2.")
                                      .arg(encoding.classes.size())
                                      .arg(studio::maxConfusionClasses),
                                  "muted");
        note->setWordWrap(true);
        note->setAlignment(Qt::AlignCenter);
        m_view = note;
    }
    m_view->setAccessibleName(accessibleName());
    body().addWidget(m_view, 1);
}

} // namespace epochscope::ui
