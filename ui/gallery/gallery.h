#pragma once

#include "network/layer.h"
#include "studio/background_job.h"
#include "studio/examples.h"

#include <QBoxLayout>
#include <QScrollArea>

namespace epochscope::ui {

class GalleryTile;

/// The first screen: examples, recent files, and a place to drop a file.
class Gallery : public QScrollArea {
    Q_OBJECT

public:
    Gallery();

    void showRecent(const QStringList& files);

signals:
    void exampleChosen(const QString& file);
    void recentChosen(const QString& file);
    void fileWanted();

private:
    static QLayout* createHeading();
    QLayout* createTiles();
    void paintImagesWhenLoaded(const std::vector<std::pair<GalleryTile*, std::vector<Layer>>>& tiles);

    QHBoxLayout* m_recent = new QHBoxLayout;
    studio::BackgroundJob m_imageLoader;
};

} // namespace epochscope::ui
