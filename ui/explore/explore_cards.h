#pragma once

#include "common/view_card.h"

#include <QTimer>

namespace epochscope::ui {

/// A card that puts its own questions to the run: soon after the user changes something, and now and then
/// while it trains.
class AskingCard : public Card {
public:
    AskingCard(studio::Studio& studio, View view, int millisecondsInTraining);

protected:
    /// For other data. Called only if the view suits it.
    virtual void rebuild() = 0;
    virtual void ask() = 0;
    void askSoon() { wake(15); }
    void showEvent(QShowEvent*) override { askSoon(); }

    studio::Studio& m_studio;

private:
    void wake(int milliseconds);

    QTimer m_timer;
    std::weak_ptr<const Dataset> m_builtFor;
    std::tuple<std::uint64_t, std::uint64_t, std::size_t, bool> m_seen;
};

Card* responseCard(studio::Studio& studio);
Card* replicaCard(studio::Studio& studio);

} // namespace epochscope::ui
