#pragma once

#include "export/portable_model.h"

// A user's names in C source.
namespace epochscope {

/// Nothing in it can end the comment or form a trigraph.
std::string cCommentOf(const std::string& text);

/// Enums that name the inputs, the categories, and the classes or outputs.
std::string cEnumsOf(const PortableModel& model);

} // namespace epochscope
