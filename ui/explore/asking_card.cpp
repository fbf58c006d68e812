#include "explore/explore_cards.h"

namespace epochscope::ui {

AskingCard::AskingCard(studio::Studio& studio, View view, int millisecondsInTraining)
    : Card(translated(describe(view).label)), m_studio(studio) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this, view] {
        if (!isVisible() || !m_studio.dataset() ||
            !studio::suits(view, m_studio.design(), m_studio.dataset()->encoding)) {
            return;
        }
        if (std::exchange(m_builtFor, m_studio.dataset()).lock() != m_studio.dataset()) {
            rebuild();
        }
        ask();
    });
    connect(&studio, &studio::Studio::runChanged, this, [this, millisecondsInTraining] {
        const studio::Snapshot& run = m_studio.snapshot();
        const std::tuple now(run.run, run.step, run.history.edits.size(),
                             run.state == studio::Snapshot::State::Preparing);
        if (std::exchange(m_seen, now) != now) {
            wake(m_studio.isTraining() ? millisecondsInTraining : 15);
        }
    });
}

void AskingCard::wake(int milliseconds) {
    if (!m_timer.isActive() || m_timer.remainingTime() > milliseconds) {
        m_timer.start(milliseconds);
    }
}

} // namespace epochscope::ui
