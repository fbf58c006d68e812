#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include <functional>

namespace epochscope::ui {

/// What a banner says, and the one thing that it offers to do.
struct Notice {
    enum class Kind : std::uint8_t { Hint, Busy, Done, Problem };

    Kind kind = Kind::Hint;
    QString text;
    QString offer = {};
    std::function<void()> accept = {};
    QString detail = {}; ///< For the tooltip.
};

/// The line at the foot of the window.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    /// A notice without text hides the banner.
    void display(const Notice& notice);
    void setProgress(double fraction);
    [[nodiscard]] const Notice& notice() const { return m_notice; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Notice m_notice;
    QLabel* m_text;
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_offer = new QPushButton;
};

} // namespace epochscope::ui
