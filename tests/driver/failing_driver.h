#pragma once

#include <atomic>

/// Kernel launches succeed until this has counted down. It starts at LAUNCHES_BEFORE_FAILURE, if that is set.
std::atomic<long>& launchesBeforeFailure();
