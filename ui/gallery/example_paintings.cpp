#include "gallery/example_paintings.h"

#include "common/data_painting.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "editor/neuron_painting.h"
#include "explore/airframe_painting.h"
#include "hopfield/hopfield_page.h"
#include "samples/generators.h"
#include "workflow/data_loading.h"

#include <cmath>

namespace epochscope::ui {
namespace {

void paintWall(QPainter& painter, const QRectF& area, const Images& images) {
    constexpr int rows = 3;
    const double pitch = area.height() / rows;
    const auto columns = static_cast<int>(area.width() / pitch);
    const QPointF corner = area.topLeft() + QPointF((area.width() - columns * pitch) / 2, 0);
    for (int cell = 0; cell < rows * columns; ++cell) {
        const int row = cell / columns;
        const QImage image = sampleImage(images.pixels, images.shape, cell % images.pixels.rows);
        paintRounded(painter,
                     QRectF(corner + QPointF(cell % columns, row) * pitch, QSizeF(pitch, pitch))
                         .adjusted(3, 3, -3, -3),
                     0, image);
    }
}

void paintWiring(QPainter& painter, const QRectF& area, const Images& images) {
    constexpr int outputs = 10;
    constexpr int taps = 4;
    const double side = std::min(area.height(), area.width()) * 0.55;
    const QRectF picture(area.left() + area.width() * 0.06, area.center().y() - side / 2, side, side);
    paintRounded(painter, picture, 0, sampleImage(images.pixels, images.shape, 0));
    const double pitch = area.height() / outputs;
    for (int output = 0; output < outputs; ++output) {
        const QPointF neuron(area.right() - area.width() * 0.12, area.top() + (output + 0.5) * pitch);
        for (int tap = 0; tap < taps; ++tap) {
            paintWeight(painter, {picture.right() + space::tight, picture.top() + (tap + 0.5) * side / taps},
                        neuron, std::sin(output * 2.3 + tap * 4.1), 2.2);
        }
        paintDot(painter, neuron, pitch * 0.36, theme().muted, true);
    }
}

/// The first image's slope in one direction, with `coarseness` pixels to a cell.
studio::Map edgesOf(const Images& images, double angle, unsigned coarseness) {
    const unsigned width = images.shape[1];
    const unsigned height = images.shape[0];
    const auto at = [&](unsigned y, unsigned x) {
        return y < height && x < width ? images.pixels.input(0, y * width + x) : 0.0;
    };
    studio::Map map{width / coarseness, height / coarseness, 1, {}};
    for (unsigned cell = 0; cell < map.columns * map.rows; ++cell) {
        const unsigned y = cell / map.columns * coarseness;
        const unsigned x = cell % map.columns * coarseness;
        map.values.push_back(
            static_cast<float>(std::cos(angle) * (at(y, x + coarseness) - at(y, x - coarseness)) +
                               std::sin(angle) * (at(y + coarseness, x) - at(y - coarseness, x))));
    }
    return map;
}

void paintEdges(QPainter& painter, const QRectF& area, const Images& images, unsigned stages) {
    const double pitch = area.width() / (stages + 1);
    const auto boxOf = [&](unsigned stage, unsigned map) {
        const double count = stage == 0 ? 1 : stage + 1;
        const double side = std::min(pitch * (stage == 0 ? 0.95 : 0.7), area.height() / count - space::tight);
        return QRectF(area.left() + (stage + 0.5) * pitch - side / 2,
                      area.center().y() + (map - count / 2) * (side + space::tight) + 2, side, side);
    };
    paintRounded(painter, boxOf(0, 0), 0, sampleImage(images.pixels, images.shape, 0));
    for (unsigned stage = 1; stage <= stages; ++stage) {
        for (unsigned map = 0; map <= stage; ++map) {
            const QRectF box = boxOf(stage, map);
            for (unsigned source = 0; source < stage; ++source) {
                const QRectF from = boxOf(stage - 1, source);
                paintWeight(painter, {from.right(), from.center().y()}, {box.left(), box.center().y()},
                            std::sin(map * 2.3 + source * 4.1 + 1), 2.2);
            }
            const studio::Map edges = edgesOf(images, 1.57 * map + 0.4 * (stage - 1), (stage + 2) / 2);
            paintNeuron(painter, box, &edges);
        }
    }
}

GalleryTile::Painting patternsPainting(const Hopfield& network) {
    return [network](QPainter& painter, const QRectF& area) {
        // One pattern coming back out of noise.
        const auto shares =
            area.width() > 2 * area.height() ? std::vector{0.3, 0.12, 0.0} : std::vector{0.3, 0.2, 0.08, 0.0};
        const auto boxes = tilesIn(area.adjusted(space::tight, space::tight, -space::tight, -space::tight),
                                   shares.size(), {1, 1});
        for (std::size_t i = 0; i < shares.size(); ++i) {
            paintCells(painter, boxes[i],
                       patternImage(spoiled(network.patterns.at(0), shares.at(i), 1), network.side));
        }
    };
}

/// An error surface, with the zigzag of a descent.
void paintBowl(QPainter& painter, const QRectF& area, double flatness) {
    painter.translate(area.center());
    painter.rotate(flatness < 1 ? 25 : 0);
    const double radius = std::min(area.height(), area.width() * flatness) * 0.48;
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme().positive, 0.13));
    for (int ring = 1; ring <= 6; ++ring) {
        painter.drawEllipse(QPointF(), radius * ring / 6 / flatness, radius * ring / 6);
    }
    QPolygonF path;
    for (int step = 0; step < 12; ++step) {
        path << QPointF(-0.75 / flatness * std::pow(0.75, step),
                        -0.55 * std::pow(flatness < 1 ? -0.7 : 0.6, step)) *
                    radius;
    }
    painter.setPen(QPen(theme().text, 1.2));
    painter.drawPolyline(path);
    for (const QPointF place : path) {
        paintDot(painter, place, 2.8, theme().text, false);
    }
    paintDot(painter, {}, 5, theme().negative, false);
}

/// One sample is no picture, so a lesson on one shows its wiring.
void paintChain(QPainter& painter, const QRectF& area) {
    const auto at = [&](double x, double y) {
        return area.topLeft() + QPointF(x * area.width(), y * area.height());
    };
    for (const double y : {0.3, 0.7}) {
        paintWeight(painter, at(0.15, y), at(0.5, y), 1, 1.2);
        paintWeight(painter, at(0.15, y), at(0.5, 1 - y), y - 0.5, 0.3);
        paintWeight(painter, at(0.5, y), at(0.85, 0.5), 0.5 - y, 0.2);
    }
    for (const QPointF neuron : {at(0.15, 0.3), at(0.15, 0.7), at(0.5, 0.3), at(0.5, 0.7), at(0.85, 0.5)}) {
        paintDot(painter, neuron, area.height() / 13, theme().muted, true);
    }
}

} // namespace

GalleryTile::Painting designPainting(const Design& design) {
    DataSource source = design.data;
    source.validation = 0;
    if (design.hopfield) {
        return patternsPainting(*design.hopfield);
    }
    if (source.source == Source::Aircraft || source.source == Source::Airframes) {
        return [count = source.source == Source::Aircraft ? 1U : 4U](QPainter& painter, const QRectF& area) {
            for (unsigned number = 0; const QRectF& box : tilesIn(area, count, {1, 1})) {
                paintRounded(painter, box, 0,
                             airframeImage(number++ + count, 2 * static_cast<int>(box.width()) + 1));
            }
        };
    }
    if (source.source == Source::Shapes) {
        source.samples = 32;
        return imagesPainting(std::make_shared<Images>(generateShapes(source)), {Layer()});
    }
    const Dataset dataset = loadDataset(source, [](double) {});
    if (dataset.samples->width == 1 && design.hidden.empty()) {
        return [isRaw = source.scaling == Scaling::Raw](QPainter& painter, const QRectF& area) {
            paintBowl(painter, area, isRaw ? 0.45 : 1);
        };
    }
    if (dataset.samples->rows == 1 || !studio::InputPlane::suits(dataset.encoding)) {
        return paintChain;
    }
    return [dataset](QPainter& painter, QRectF area) {
        if (dataset.encoding.classifies()) {
            const double spare = std::max(area.width() - 1.15 * area.height(), 0.0) / 2;
            area.adjust(spare, 0, -spare, 0);
        }
        paintPoints(
            painter, dataset, {rangeOf(dataset), area},
            std::max(area.height() / (dataset.encoding.classifies() && dataset.samples->rows > 100 ? 62 : 44),
                     2.0));
    };
}

GalleryTile::Painting imagesPainting(std::shared_ptr<const Images> images, const std::vector<Layer>& hidden) {
    const auto stages =
        static_cast<unsigned>(std::ranges::count(hidden, LayerKind::Convolution, &Layer::kind));
    return
        [images = std::move(images), stages, isBare = hidden.empty()](QPainter& painter, const QRectF& area) {
            if (stages > 0) {
                paintEdges(painter, area, *images, stages);
            } else {
                (isBare ? paintWiring : paintWall)(painter, area, *images);
            }
        };
}

GalleryTile::Painting iconPainting(const QString& name) {
    return [symbol = icon(name, &Theme::accent)](QPainter& painter, const QRectF& area) {
        painter.setPen(QPen(withAlpha(theme().accent, 0.6), 1.2, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(area.adjusted(space::tight, space::tight, -space::tight, -space::tight),
                                space::normal, space::normal);
        QRect box(0, 0, 2 * space::wide, 2 * space::wide);
        box.moveCenter(area.center().toPoint());
        symbol.paint(&painter, box);
    };
}

} // namespace epochscope::ui
