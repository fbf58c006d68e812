#include "outcome/outcome_panel.h"

#include "common/theme.h"
#include "common/view_card.h"
#include "outcome/confusion_view.h"
#include "outcome/fit_view.h"
#include "outcome/point_brush.h"
#include "studio/picture_taker.h"

namespace epochscope::ui {

OutcomePanel::OutcomePanel(studio::Studio& studio)
    : Card({}), m_studio(studio),
      m_flat(iconButton("classes", tr("Show classes"),
                        tr("Colour each place by its class alone, instead of by how sure the network is."))) {
    m_subtitle->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_subtitle->setFont(smallFont());
    header().addWidget(m_subtitle, 1);
    m_flat->setObjectName("flatClasses");
    m_flat->setCheckable(true);
    header().setSpacing(space::tight);
    header().addWidget(m_flat);
    header().addWidget(saveButton(studio, *this));
    setMinimumWidth(fontMetrics().height() * 15);
    connect(&studio, &studio::Studio::datasetChanged, this, &OutcomePanel::chooseView);
}

QWidget* OutcomePanel::createPlane() {
    auto* plane = new PlaneView(m_studio);
    plane->setShowsClasses(m_flat->isChecked());
    plane->setAccessibleName(tr("The samples on their plane"));
    connect(m_flat, &QToolButton::toggled, plane, &PlaneView::setShowsClasses);
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(space::tight);
    row->addWidget(plane, 1);
    auto* brush = new PointBrush(m_studio, *plane);
    row->addWidget(brush);
    brush->showTools();
    return both;
}

void OutcomePanel::chooseView() {
    const Dataset& dataset = *m_studio.dataset();
    const Encoding& encoding = dataset.encoding;
    m_flat->setVisible(studio::InputPlane::suits(encoding) && encoding.classifies());
    // A plane stays, since its data may be changing under the user's hand.
    auto* plane = studio::InputPlane::suits(encoding) ? findChild<PlaneView*>() : nullptr;
    if (plane == nullptr) {
        delete m_view;
    }
    m_subtitle->setText(dataset.split.validation.empty() ? tr("training samples") : tr("validation samples"));
    if (studio::InputPlane::suits(encoding)) {
        setTitle(encoding.classifies()
                     ? tr("Decision boundary")
                     : (encoding.inputs.size() == 1 ? tr("Fitted curve") : tr("Fitted surface")));
        m_subtitle->clear();
        if (plane != nullptr) {
            plane->followData();
            return;
        }
        m_view = createPlane();
    } else if (!encoding.classifies()) {
        setTitle(tr("Predicted against actual"));
        m_view = new FitView(m_studio);
    } else if (encoding.classes.size() <= maxConfusionClasses) {
        setTitle(tr("Confusion matrix"));
        m_view = new ConfusionView(m_studio, [](const studio::Snapshot& run) {
            return run.pictures ? run.pictures->confusion : nullptr;
        });
    } else {
        setTitle(tr("Confusion matrix"));
        QLabel* note = plainLabel(tr("%1 classes are too many to draw. The limit is %2.")
                                      .arg(encoding.classes.size())
                                      .arg(maxConfusionClasses),
                                  "muted");
        note->setWordWrap(true);
        note->setAlignment(Qt::AlignCenter);
        m_view = note;
    }
    m_view->setAccessibleName(accessibleName());
    body().addWidget(m_view, 1);
}

} // namespace epochscope::ui
