#pragma once

#include "editor/network_editor.h"

#include <QSplitter>

namespace epochscope::ui {

/// Every view of a run in two rows, of which any may be open. A page is a set of them that go together.
class ViewGrid : public QSplitter {
    Q_OBJECT

public:
    explicit ViewGrid(studio::Studio& studio);

    [[nodiscard]] NetworkEditor& editor() const { return *m_editor; }
    /// Checkable, for menus and tabs.
    [[nodiscard]] const QList<QAction*>& pageActions() const { return m_pageActions; }
    [[nodiscard]] const QList<QAction*>& viewActions() const { return m_viewActions; }
    [[nodiscard]] const studio::Views& openViews() const { return m_open; }

    /// Those that do not suit the design stay closed until they do.
    void openOnly(studio::Views views);
    /// For each set of open views, in the user's settings.
    void rememberSizes() const;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void addView(View view, QWidget* card);
    void addPage(const char* name, const QString& title, const studio::Views& views);
    void followLesson();
    void arrange();
    [[nodiscard]] studio::Views suiting(studio::Views views) const;
    [[nodiscard]] QString sizesKey(const QSplitter& splitter) const;

    studio::Studio& m_studio;
    NetworkEditor* m_editor;
    std::array<QSplitter*, 2> m_rows{new QSplitter, new QSplitter};
    std::map<View, QWidget*> m_cards;
    std::vector<studio::Views> m_pages;
    QList<QAction*> m_pageActions;
    QList<QAction*> m_viewActions;
    studio::Views m_wanted;
    studio::Views m_open;
    std::optional<std::size_t> m_lessonStep;
    bool m_wasResized = false;
};

/// The pages as a row of tabs.
QWidget* createTabs(const ViewGrid& grid);

} // namespace epochscope::ui
