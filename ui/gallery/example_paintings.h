#pragma once

#include "gallery/gallery_tile.h"
#include "project/design.h"
#include "samples/images.h"

namespace epochscope::ui {

/// For a design that needs no file: its points, its pictures or its patterns.
GalleryTile::Painting designPainting(const Design& design);

/// A wall of pictures. For a network without hidden layers, one picture wired to its outputs; for
/// one with convolutions, a picture and maps of its edges.
GalleryTile::Painting imagesPainting(std::shared_ptr<const Images> images, const std::vector<Layer>& hidden);

GalleryTile::Painting iconPainting(const QString& name);

} // namespace epochscope::ui
