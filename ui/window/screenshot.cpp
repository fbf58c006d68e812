#include "window/screenshot.h"

#include "common/file_dialogs.h"

#include <QApplication>

#include <QWidget>
#include <iostream>

namespace epochscope::ui {
namespace {

using State = studio::Snapshot::State;

class Photographer : public QObject {
public:
    Photographer(QWidget& window, studio::Studio& studio, ScreenshotWish wish)
        : QObject(&window), m_window(window), m_studio(studio), m_wish(std::move(wish)) {
        connect(&studio, &studio::Studio::refused, this,
                [this](const studio::Refusal& refusal) { finish(BadInput, refusal.message); });
        connect(&studio, &studio::Studio::devicesChanged, this, &Photographer::look);
        connect(&studio, &studio::Studio::runChanged, this, &Photographer::look);
    }

private:
    void look() {
        const studio::Snapshot& snapshot = m_studio.snapshot();
        const bool hasNoDevice = m_studio.devices().empty() && !m_studio.deviceAdvice().isEmpty();
        if (m_wish.opensFile && !m_studio.dataset()) {
            return;
        }
        if (hasNoDevice) {
            finish(m_wish.trains ? WorkFailed : Done, m_studio.deviceAdvice());
        } else if (snapshot.state == State::Diverged || snapshot.state == State::Failed) {
            finish(snapshot.blame, QString::fromStdString(snapshot.message));
        } else if (!m_wish.opensFile || snapshot.state == State::Finished ||
                   snapshot.state == State::Paused) {
            finish(Done, {});
        } else if (snapshot.state == State::Training && m_wish.afterSeconds &&
                   !std::exchange(m_isTiming, true)) {
            QTimer::singleShot(static_cast<int>(*m_wish.afterSeconds * 1000), this,
                               [this] { finish(Done, {}); });
        }
    }

    void finish(ExitStatus status, const QString& message) {
        if (std::exchange(m_isFinished, true)) {
            return;
        }
        if (!message.isEmpty()) {
            std::cerr << "epochscope: " << message.toStdString() << '\n';
        }
        if (const auto& results = m_studio.snapshot().results) {
            std::cout << "weights_sha256 " << results->weightsSha256 << '\n';
        }
        // Layouts and the gallery's pictures need a moment.
        constexpr int settleMs = 300;
        QTimer::singleShot(settleMs, this, [this, status] {
            // Wherever the pointer happens to rest, nothing should look hovered.
            for (QWidget* widget : m_window.findChildren<QWidget*>()) {
                widget->setAttribute(Qt::WA_UnderMouse, false);
            }
            try {
                savePicture(m_window, m_wish.file);
                QApplication::exit(status);
            } catch (const std::exception& error) {
                std::cerr << "epochscope: " << error.what() << '\n';
                QApplication::exit(BadInput);
            }
        });
    }

    QWidget& m_window;
    studio::Studio& m_studio;
    ScreenshotWish m_wish;
    bool m_isTiming = false;
    bool m_isFinished = false;
};

} // namespace

void screenshotAndExit(QWidget& window, studio::Studio& studio, const ScreenshotWish& wish) {
    new Photographer(window, studio, wish);
}

} // namespace epochscope::ui
