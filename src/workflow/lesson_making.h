#pragma once

#include "workflow/opening.h"

namespace epochscope {

/// The most cells of a user's table that a lesson takes in.
constexpr std::size_t maxLessonCells = 100'000;

/// The design with `lesson`, holding its own data so that it needs nothing beside it. Throws an
/// InputError if the data cannot go into a file that is handed out.
Design madeIntoLesson(Design design, Lesson lesson);

} // namespace epochscope
