#pragma once

#include "project/design.h"

#include <QLockFile>

#include <memory>

namespace epochscope::studio {

/// A note of what is open, which a studio removes when it closes. One that is left over tells of a crash.
class Draft {
public:
    struct Work {
        Json design;
        Path project; ///< It may not exist yet.
    };

    Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    /// Throws if it cannot be written.
    void write(const Design& design, const Path& project) const;
    void clear() const;
    /// The latest work of a studio that did not close. It is given out once.
    static std::optional<Work> takeLeftOver();

private:
    QString m_file;
    QLockFile m_lock;
};

} // namespace epochscope::studio
