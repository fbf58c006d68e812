#include "training/judgement.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace epochscope {
namespace {

/// The network's inputs that stand for one thing which a person knows by name.
struct InputGroup {
    std::string name;
    std::vector<unsigned> inputs = {};
};

std::vector<InputGroup> regionsOf(Shape shape) {
    constexpr std::array names{"top left", "top",         "top right", "left",        "middle",
                               "right",    "bottom left", "bottom",    "bottom right"};
    std::vector<InputGroup> groups(names.size());
    std::ranges::transform(names, groups.begin(), [](const char* name) { return InputGroup{name}; });
    for (unsigned input = 0; input < shape.count(); ++input) {
        const unsigned pixel = input / shape.channels;
        groups[3 * (pixel / shape.width * 3 / shape.height) + pixel % shape.width * 3 / shape.width]
            .inputs.push_back(input);
    }
    return groups;
}

std::vector<InputGroup> groupsOf(const Encoding& encoding) {
    if (encoding.inputShape().isImage()) {
        return regionsOf(encoding.inputShape());
    }
    std::vector<InputGroup> groups;
    unsigned next = 0;
    const auto add = [&](const std::string& name, unsigned width) {
        groups.push_back({name, std::vector<unsigned>(width)});
        std::iota(groups.back().inputs.begin(), groups.back().inputs.end(),
                  std::exchange(next, next + width));
    };
    while (next < encoding.terms.size()) {
        add(encoding.inputName(next), 1);
    }
    for (std::size_t i = 0;
         encoding.terms.empty() && encoding.imageShape.empty() && i < encoding.inputs.size(); ++i) {
        add(encoding.inputs[i].name, encoding.inputs[i].width());
    }
    if (encoding.window > 0) {
        add("past rows", encoding.inputCount() - next);
    }
    return groups;
}

} // namespace

std::vector<Entry> importanceOfInputs(Backend& backend, const Run& run, double work) {
    const Dataset& dataset = run.dataset();
    const Network& network = run.model().network();
    const auto groups = network.replicates ? std::vector<InputGroup>() : groupsOf(dataset.encoding);
    if (groups.empty()) {
        return {};
    }
    // Copying an input costs about as much as thirty multiply-adds.
    const double each = static_cast<double>(network.multiplyAdds() + 30ULL * network.inputs) *
                        static_cast<double>(groups.size());
    const auto count = static_cast<std::uint32_t>(
        std::clamp(work / each, 64.0, std::clamp(2e7 / network.inputs, 64.0, 4000.0)));
    const Rows rows = spreadOf(judgedRows(dataset), count);
    // A small set is gone through several times, with other partners each time.
    const auto total = static_cast<std::uint32_t>(rows.size() * (count / rows.size()));
    Samples whole{total, network.inputs, {}, {}, 1, 0, dataset.samples->targetWidth, {}};
    for (std::uint32_t i = 0; i < total; ++i) {
        for (unsigned input = 0; input < whole.width; ++input) {
            whole.floats.push_back(dataset.samples->input(rows[i % rows.size()], input));
        }
        std::ranges::copy(dataset.samples->targetsOf(rows[i % rows.size()]),
                          std::back_inserter(whole.targets));
    }
    const auto errorWith = [&](const InputGroup& group) {
        auto mixed = std::make_shared<Samples>(whole);
        for (std::size_t row = 0; row < total; ++row) {
            const std::size_t partner =
                counter::shuffled(1, static_cast<unsigned>(row), total, counter::shuffle_side(total));
            for (const unsigned input : group.inputs) {
                mixed->floats[row * whole.width + input] = whole.floats[partner * whole.width + input];
            }
        }
        return errorOf({0, run.model().evaluate(backend.upload(mixed)).measure()}, network.classifies) *
               measureScale(dataset.encoding);
    };
    const double intact = errorWith({});
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < groups.size() && std::isfinite(intact); ++i) {
        const double rise = errorWith(groups[i]) - intact;
        entries.push_back(
            {groups[i].name,
             network.classifies ? fmt::format("{:+.1f} points", rise) : fmt::format("{:+.3g}", rise),
             std::isfinite(rise) ? rise : 0});
    }
    std::ranges::stable_sort(entries, std::greater{}, &Entry::value);
    return entries;
}

} // namespace epochscope
