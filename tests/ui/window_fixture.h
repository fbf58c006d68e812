#pragma once

#include "support/scratch.h"
#include "window/main_window.h"

#include <QSettings>
#include <QTest>

namespace epochscope::test {

using State = studio::Snapshot::State;

/// The real window, shown and active, driven by Qt Test's mouse and keyboard.
class Window : public ::testing::Test {
protected:
    void SetUp() override;

    template <class Widget = QWidget> [[nodiscard]] Widget& find(const QString& name) const {
        // Pages may have the same field, and the one in sight is meant.
        const auto all = window.findChildren<Widget*>(name);
        const auto shown = std::ranges::find_if(all, &QWidget::isVisible);
        Widget* found = shown == all.end() ? all.value(0) : *shown;
        if (found == nullptr) {
            throw std::logic_error("There is no widget named " + name.toStdString());
        }
        return *found;
    }

    [[nodiscard]] static bool eventually(const std::function<bool()>& condition);
    [[nodiscard]] bool reaches(State state) const;
    [[nodiscard]] bool passesStep(std::uint64_t step) const;
    [[nodiscard]] std::string banner() const;

    void click(const QString& name) const;
    /// Replaces a field's text and presses Enter.
    void type(const QString& name, const QString& text) const;
    /// Sends keys to whichever widget has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Clicks an example and waits until it trains.
    void startExample(const QString& name) const;
    void drop(const Path& file);

    /// Each test is a first start: the monkey, for one, moves lessons on.
    struct NoSettings {
        NoSettings() { QSettings().clear(); }
    } noSettings;
    Scratch scratch;
    studio::Studio studio;
    ui::MainWindow window{studio};
};

} // namespace epochscope::test
