#pragma once

#include "gallery/gallery_tile.h"
#include "project/design.h"
#include "samples/images.h"

namespace epochscope::ui {

/// The points of a generated source.
GalleryTile::Painting pointsPainting(DataSource source);

/// A wall of pictures or, for a network without hidden layers, one picture wired to its outputs.
GalleryTile::Painting imagesPainting(std::shared_ptr<const Images> images, bool showsWiring);

GalleryTile::Painting iconPainting(const QString& name);

} // namespace epochscope::ui
