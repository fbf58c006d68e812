#include "gallery/gallery.h"

#include "common/theme.h"
#include "common/widgets.h"
#include "gallery/example_paintings.h"
#include "studio/lesson_progress.h"
#include "workflow/data_loading.h"

#include <QFileInfo>
#include <QPushButton>

namespace epochscope::ui {

Gallery::Gallery() {
    auto* content = new QWidget;
    content->setMaximumWidth(fontMetrics().height() * 124);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(space::wide, space::loose, space::wide, space::loose);
    column->setSpacing(space::loose);
    column->addStretch(1);
    column->addLayout(createHeading());
    for (const char* shelf : studio::shelves) {
        m_shelves->addWidget(createTiles(shelf));
    }
    m_shelves->setMaximumHeight(fontMetrics().height() * 50);
    column->addWidget(m_shelves, 24);
    column->addLayout(m_recent);
    column->addStretch(1);

    auto* page = new QWidget;
    page->setObjectName("page");
    auto* centred = new QHBoxLayout(page);
    centred->setContentsMargins({});
    centred->addWidget(content);
    setWidget(page);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
}

QLayout* Gallery::createHeading() {
    auto* logo = new QLabel;
    logo->setPixmap(icon("logo").pixmap(2 * space::wide));
    QLabel* name = plainLabel(tr("EpochScope"));
    name->setFont(scaledFont(1.8, QFont::DemiBold));
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(name);
    words->addWidget(
        plainLabel(tr("Design a neural network and watch it learn. Pick an example to start."), "muted"));
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(2, 0, 0, space::tight);
    heading->addWidget(logo);
    heading->addLayout(words, 1);
    QWidget* tabs = tabRow();
    for (const QString& title : {tr("Examples"), tr("Classic models and drawing"), tr("Lessons")}) {
        const int shelf = tabs->layout()->count();
        connect(addTab(*tabs, studio::shelves.at(shelf), title), &QToolButton::clicked, this,
                [this, shelf] { m_shelves->setCurrentIndex(shelf); });
    }
    QToolButton* lab = addTab(*tabs, "lab", tr("Device lab ›"));
    lab->setCheckable(false);
    connect(lab, &QToolButton::clicked, this, &Gallery::labWanted);
    for (auto* tab : tabs->findChildren<QToolButton*>()) {
        tab->setFont(scaledFont(1.15, QFont::DemiBold));
    }
    heading->addWidget(tabs);
    return heading;
}

QWidget* Gallery::createTiles(const QString& shelf) {
    const auto examples = studio::examples(shelf);
    const int columns = static_cast<int>(examples.size() + 1) / 2;
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins({});
    grid->setSpacing(space::normal);
    const auto addTile = [=](const QString& name, const QString& title, const QString& about) {
        auto* tile = new GalleryTile(title, about);
        tile->setObjectName(name);
        grid->addWidget(tile, grid->count() / columns, grid->count() % columns);
        return tile;
    };

    std::vector<std::pair<GalleryTile*, std::vector<Layer>>> imageTiles;
    for (const studio::Example& example : examples) {
        const Design& design = example.design;
        GalleryTile* tile =
            addTile(example.name, translated(design.title.c_str()), translated(design.about.c_str()));
        connect(tile, &GalleryTile::clicked, this,
                [this, file = qString(example.file), trains = !design.lesson] {
                    emit exampleChosen(file, trains);
                });
        if (design.lesson) {
            m_lessons.emplace_back(tile, design);
        }
        if (isStoredApart(design.data.source) && !design.hopfield) {
            imageTiles.emplace_back(tile, design.hidden);
        } else {
            tile->setPainting(designPainting(design));
        }
    }
    if (imageTiles.empty()) {
        return page;
    }
    paintImagesWhenLoaded(imageTiles);

    GalleryTile* own = addTile("own", tr("Your own data"),
                               tr("Drop a table or a folder of images here, or click to browse."));
    own->setPainting(iconPainting("drop"));
    connect(own, &GalleryTile::clicked, this, &Gallery::fileWanted);
    return page;
}

void Gallery::showProgress() {
    for (const auto& [tile, design] : m_lessons) {
        const std::size_t met = studio::LessonProgress::lastMetCount(design);
        const std::size_t goals = studio::LessonProgress(design).goalCount();
        tile->setBadge(met == 0 ? QString()
                                : (met == goals ? tr("✓ Done") : tr("%1 of %2 goals").arg(met).arg(goals)));
    }
}

void Gallery::paintImagesWhenLoaded(const std::vector<std::pair<GalleryTile*, std::vector<Layer>>>& tiles) {
    connect(&m_imageLoader, &studio::BackgroundJob::failed, this, [tiles](const studio::Refusal& refusal) {
        for (const auto& [tile, layers] : tiles) {
            tile->setPainting(iconPainting("save"));
            tile->setToolTip(plainTip(refusal.message));
        }
    });
    const auto load = [](const Progress& progress) {
        const Request request{
            .settings = {}, .targets = Targets::Skipped, .wantsTest = true, .progress = progress};
        auto images =
            std::make_shared<Images>(std::get<Images>(readData(fashionMnistFolder(), request).data));
        constexpr std::uint32_t shown = 32;
        Samples& pixels = images->pixels;
        pixels.rows = std::min(pixels.rows, shown);
        pixels.bytes.resize(std::size_t{pixels.rows} * pixels.width);
        pixels.bytes.shrink_to_fit();
        return images;
    };
    m_imageLoader.start(load, [tiles](const auto& images) {
        for (const auto& [tile, layers] : tiles) {
            tile->setPainting(imagesPainting(images, layers));
        }
    });
}

void Gallery::showRecent(const QStringList& files, const QString& openTitle) {
    while (const QLayoutItem* item = m_recent->takeAt(0)) {
        if (item->widget() != nullptr) {
            item->widget()->hide();
            item->widget()->deleteLater();
        }
        delete item;
    }
    m_recent->setSpacing(space::normal);
    // Long names share the room that short ones leave.
    const int usual = fontMetrics().height() * 9;
    int spare = 0;
    int longNames = 0;
    for (const QString& file : files + QStringList{openTitle}) {
        const int width = fontMetrics().horizontalAdvance(QFileInfo(file).fileName());
        spare += file.isEmpty() ? 0 : std::max(usual - width, 0);
        longNames += width > usual ? 1 : 0;
    }
    const auto shortened = [&](const QString& text) {
        return fontMetrics().elidedText(text, Qt::ElideRight, usual + spare / std::max(longNames, 1));
    };
    if (!openTitle.isEmpty()) {
        auto* back = new QPushButton(icon("left", &Theme::onAccent),
                                     tr("Back to %1").arg(shortened(openTitle).replace('&', "&&")));
        back->setObjectName("backToWork");
        back->setProperty("primary", true);
        back->setShortcut(Qt::Key_Escape);
        explain(back, back->text(), tr("Your work is still open. (Esc)"));
        connect(back, &QPushButton::clicked, this, &Gallery::workWanted);
        m_recent->addWidget(back);
    }
    if (!files.isEmpty()) {
        m_recent->addWidget(plainLabel(tr("Recent"), "muted"));
    }
    for (const QString& file : files) {
        const QString name = shortened(QFileInfo(file).fileName());
        auto* button = new QPushButton(icon("file", &Theme::muted), QString(name).replace('&', "&&"));
        explain(button, name, file);
        connect(button, &QPushButton::clicked, this, [this, file] { emit recentChosen(file); });
        m_recent->addWidget(button);
    }
    m_recent->addStretch();
}

} // namespace epochscope::ui
