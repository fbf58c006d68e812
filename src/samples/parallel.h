#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace epochscope {

/// Calls `work(i)` for each i below `count`, on all cores. The calling thread also calls `report(share
/// done)` after each of its own. If either throws, the rest is skipped and the exception comes out here.
void inParallel(std::size_t count, const auto& work, const auto& report) {
    std::atomic<std::size_t> next = 0;
    const auto serve = [&](bool reports) {
        try {
            for (std::size_t i = next++; i < count; i = next++) {
                work(i);
                if (reports) {
                    report(static_cast<double>(i + 1) / static_cast<double>(count));
                }
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers(
        std::min<std::size_t>(count, std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) -
        std::min<std::size_t>(count, 1));
    std::ranges::generate(helpers, [&] { return std::async(std::launch::async, serve, false); });
    serve(true);
    for (auto& helper : helpers) {
        helper.get();
    }
}

void inParallel(std::size_t count, const auto& work) {
    inParallel(count, work, [](double) {});
}

} // namespace epochscope
