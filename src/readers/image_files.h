#pragma once

#include "readers/raw_data.h"

#include <QStringList>

namespace epochscope {

/// Files that may be images, wherever they lie.
struct ImageFiles {
    QStringList names;
    std::function<QByteArray(const QString& name)> read; ///< Called from several threads.
    QByteArray stamp;                                    ///< Differs whenever their contents may.
};

constexpr std::uint64_t maxImageFileBytes = 512U << 20U;

bool isNamedLikeAnImage(const QString& name);

/// Decodes all that are images to one shape, or takes them from the user's cache. `files` of the result
/// names those. Throws an InputError that names a damaged one.
Images loadImageFiles(const ImageFiles& files, const Request& request);

} // namespace epochscope
