#pragma once

#include "readers/files.h"
#include "samples/encoding.h"

#include <variant>

namespace epochscope {

using RawData = std::variant<Table, Images>;

/// What is wanted of a file or folder.
struct Request {
    DataSettings settings;
    Targets targets = Targets::Wanted;
    bool wantsTest = false;                ///< Its test set, if it holds one as well as a training set.
    std::vector<unsigned> imageShape = {}; ///< That of a trained model, to which image files are fitted.
    bool wantsTable = false; ///< The model was trained on a table, so no column names image files.
    Progress progress = [](double) {};
};

struct Found {
    RawData data;
    bool hasTest = false;
};

/// Tells the format by content. Throws an InputError that names the file at fault.
Found readData(const Path& source, const Request& request);

} // namespace epochscope
