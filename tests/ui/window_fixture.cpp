#include "ui/window_fixture.h"

#include "common/theme.h"

#include <QApplication>
#include <QMimeData>

namespace epochscope::test {
namespace {

class Application : public ::testing::Environment {
public:
    void SetUp() override {
        m_application = std::make_unique<QApplication>(m_count, &m_name);
        QApplication::setOrganizationName("test");
        QLocale::setDefault(QLocale::English);
        ui::applyTheme(false);
    }

    void TearDown() override { m_application.reset(); }

private:
    int m_count = 1;
    std::string m_text = "window_tests";
    char* m_name = m_text.data();
    std::unique_ptr<QApplication> m_application;
};

[[maybe_unused]] const auto* const application = ::testing::AddGlobalTestEnvironment(new Application);

} // namespace

void Window::SetUp() {
    window.resize(ui::MainWindow::smallestPlanned);
    window.show();
    window.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
}

bool Window::eventually(const std::function<bool()>& condition) {
    constexpr int patienceMs = 45'000; // The first run compiles the kernels.
    return QTest::qWaitFor(condition, patienceMs);
}

bool Window::reaches(State state) const {
    return eventually([&] { return studio.snapshot().state == state; });
}

bool Window::passesStep(std::uint64_t step) const {
    return eventually([&] { return studio.snapshot().step > step; });
}

std::string Window::banner() const {
    return find<ui::Banner>("banner").notice().text.toStdString();
}

void Window::click(const QString& name) const {
    QWidget& widget = find(name);
    ASSERT_TRUE(widget.isVisible() && widget.isEnabled()) << name.toStdString();
    QTest::mouseClick(&widget, Qt::LeftButton);
}

void Window::type(const QString& name, const QString& text) const {
    QWidget& field = find(name);
    field.setFocus();
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
}

void Window::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

void Window::startExample(const QString& name) const {
    click(name);
    ASSERT_TRUE(passesStep(0));
}

void Window::drop(const Path& file) {
    QMimeData content;
    content.setUrls({QUrl::fromLocalFile(qString(file))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &content, Qt::LeftButton, {});
    QDropEvent release({9, 9}, Qt::CopyAction, &content, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
    ASSERT_TRUE(eventually([&] { return !studio.loader().isBusy(); }));
}

} // namespace epochscope::test
