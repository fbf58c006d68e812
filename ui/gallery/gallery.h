#pragma once

#include "network/layer.h"
#include "studio/background_job.h"
#include "studio/examples.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QStackedWidget>

namespace epochscope::ui {

class GalleryTile;

/// The first screen: examples, recent files, and a place to drop a file.
class Gallery : public QScrollArea {
    Q_OBJECT

public:
    Gallery();

    /// `openTitle` is that of the work that is open, if any.
    void showRecent(const QStringList& files, const QString& openTitle);

    /// How many of each lesson's goals are met.
    void showProgress();

signals:
    void exampleChosen(const QString& file, bool thenTrain);
    void recentChosen(const QString& file);
    void fileWanted();
    void labWanted();
    void workWanted();

private:
    QLayout* createHeading();
    QWidget* createTiles(const QString& shelf);
    void paintImagesWhenLoaded(const std::vector<std::pair<GalleryTile*, std::vector<Layer>>>& tiles);

    QStackedWidget* m_shelves = new QStackedWidget;
    std::vector<std::pair<GalleryTile*, Design>> m_lessons;
    QHBoxLayout* m_recent = new QHBoxLayout;
    studio::BackgroundJob m_imageLoader;
};

} // namespace epochscope::ui
