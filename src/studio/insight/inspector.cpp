#include "studio/insight/inspector.h"

#include "studio/insight/looks.h"
#include "training/thinning.h"
#include "workflow/data_loading.h"

#include <cmath>

namespace epochscope::studio {
namespace {

constexpr std::size_t followedSteps = 4000;

template <class Value> std::shared_ptr<const Value> shared(Value value) {
    return std::make_shared<const Value>(std::move(value));
}

} // namespace

Inspector::Inspector(Session& session, Memory& memory)
    : m_session(session), m_memory(memory), m_pictureTaker(session) {
    const Network& network = session.run().model().network();
    if (network.layers.size() == 1 && network.weightCount() <= 3) {
        m_descent.emplace();
        noteStep();
    }
}

void Inspector::reattach() {
    m_pictureTaker.emplace(m_session);
    m_probe.reset();
    m_timings.erase(View::Microscope);
    m_insights.surface.reset();
}

Probe& Inspector::probe() {
    return m_probe ? *m_probe : m_probe.emplace(m_session.backend(), m_session.run());
}

bool Inspector::followsEachStep() const {
    return m_descent && m_session.run().step() < followedSteps;
}

void Inspector::noteStep() {
    const Run& run = m_session.run();
    if (!m_descent || run.diverged()) {
        return;
    }
    auto& path = m_descent->path;
    if (path.size() >= 2 * followedSteps) {
        path.erase(path.begin() + followedSteps, path.end() - followedSteps / 2);
    }
    path.resize(run.step() == 0 ? 0 : path.size());
    std::ranges::copy(run.model().weights(), path.emplace_back().begin());
    if (run.step() > 0 && run.settings().batch == 1) {
        m_descent->lastRow =
            run.trainingPart()
                .rows()[placesOfBatch(run.trainingPart().count(), run.settings(), run.step() - 1).front()];
    }
}

void Inspector::refresh(View view, bool isOpen, std::uint64_t choice, const std::function<void()>& look) {
    // The main picture may take a third of the time at a pace, and a twentieth at full speed, or half that
    // where painting it takes the same cores. Others get less.
    const bool isMain = view == View::Network;
    const bool sharesCores = m_session.backend().device().type == DeviceType::Cpu;
    const double mainPatience = m_motion == Motion::Paced ? 2 : (isMain && sharesCores ? 39 : 19);
    const double patience = mainPatience * (isMain ? 1 : 3);
    Timing& timing = m_timings[view];
    const bool hasRested = m_motion == Motion::Still ||
                           timing.age.seconds() >= std::max(timing.seconds * patience, isMain ? 0 : 0.08);
    const std::uint64_t revision = m_session.run().revision();
    if (isOpen &&
        (!timing.revision || timing.choice != choice || (timing.revision != revision && hasRested))) {
        const Stopwatch clock;
        // A look that fails, as for lack of memory, is not tried again for a long time.
        const bool isFirst = !std::exchange(timing, {revision, choice, {}, 10}).revision;
        look();
        // A first look may have waited for a compiler.
        timing = {revision, choice, {}, isFirst ? 0 : clock.seconds()};
    }
}

void Inspector::refresh(const Interest& interest, Motion motion) {
    m_motion = motion;
    const Run& run = m_session.run();
    const Network& network = run.model().network();
    const auto isOpen = [&](View view) { return interest.views.contains(view); };
    refresh(View::Network, isOpen(View::Network) || isOpen(View::Outcome) || isOpen(View::Surface), 0, [&] {
        m_pictures = shared(m_pictureTaker->take());
        m_insights.descent = m_descent ? shared(*m_descent) : nullptr;
    });
    if (isOpen(View::Surface) && network.weightCount() == 2) {
        refreshDescent();
    }
    refresh(View::Weights, isOpen(View::Weights), 0,
            [&] { m_insights.weights = shared(mapWeights(run.model())); });
    const std::size_t layer = std::min(interest.projectedLayer, network.layers.size() - 1);
    refresh(View::Projection, isOpen(View::Projection), layer,
            [&] { m_insights.projection = shared(project(run, layer, m_insights.projection.get())); });
    // A small network's past is cheap to keep, so that it is there when the view opens.
    const bool keepsPast = !interest.views.empty() && network.multiplyAdds() <= 20'000 &&
                           (m_pastCensuses.empty() || run.step() > m_pastCensuses.back().step * 3 / 2);
    refresh(View::Histograms, isOpen(View::Histograms) || isOpen(View::Health) || keepsPast, 0,
            [&] { addCensus(); });
    if (network.inputShape().isImage()) {
        refreshImages(interest);
    }
    refreshTrace(interest);
    refreshJudgement(interest.views);
}

void Inspector::refreshJudgement(const Views& views) {
    const Run& run = m_session.run();
    const Network& network = run.model().network();
    // A run that stands still is judged on more samples, and without hurry.
    const bool isStill = m_motion == Motion::Still;
    const std::uint64_t work = isStill ? 10 * maxLookWork : maxLookWork / 4;
    const std::size_t most = std::clamp<std::uint64_t>(work / network.multiplyAdds(), 256, 100'000);
    refresh(View::Curves,
            views.contains(View::Curves) || views.contains(View::Classes) || views.contains(View::Baselines),
            isStill ? 1 : 0, [&] {
                m_insights.judgement = shared(
                    judge(run, classNames(m_session.startingDesign().data, run.dataset().encoding), most));
            });
    refresh(View::Confusion, network.classifies && views.contains(View::Confusion), isStill ? 1 : 0, [&] {
        m_insights.confusion =
            shared(confusionOn(run, run.trainingPart().part(spreadOf(judgedRows(run.dataset()), most))));
    });
    refresh(View::Importance, views.contains(View::Importance), isStill ? 1 : 0, [&] {
        m_insights.importance =
            shared(importanceOfInputs(m_session.backend(), run, static_cast<double>(work) / 4));
    });
    refresh(View::Baselines, views.contains(View::Baselines), 0, [&] {
        const auto code = codeLayerOf(network);
        const unsigned codeSize = code ? network.layers[*code].units : 0;
        if (m_memory.dataset.lock() != run.sharedDataset() || m_memory.codeSize != codeSize) {
            m_memory = {run.sharedDataset(), codeSize, shared(baselinesOf(m_session.backend(), run))};
        }
        m_insights.baselines = m_memory.baselines;
    });
}

void Inspector::addCensus() {
    constexpr std::size_t mostPast = 24;
    const Census now = takeCensus(m_session.run(), probe().trace());
    std::erase_if(m_pastCensuses, [&](const Census& past) { return past.step == now.step; });
    m_pastCensuses.push_back(now);
    thinOut(m_pastCensuses, mostPast);
    m_insights.censuses = shared(m_pastCensuses);
}

void Inspector::refreshDescent() {
    double reach = 2;
    for (const float weight : m_descent.value().path.front()) {
        reach = std::max(reach, std::ceil(1.3 * std::abs(weight)));
    }
    if (!m_insights.surface || m_insights.surface->reach < reach) {
        m_insights.surface = shared(mapSurface(m_session.backend(), m_session.run(), reach));
    }
}

void Inspector::refreshImages(const Interest& interest) {
    Model& model = m_session.run().model();
    const bool fits = interest.image && interest.image->width == model.network().inputs;
    m_imageCount += std::exchange(m_image, interest.image) == m_image ? 0 : 1;
    refresh(View::Sample, fits && interest.views.contains(View::Sample), m_imageCount,
            [&] { m_insights.image = shared(studyImage(m_session.backend(), model, *m_image)); });
    const std::size_t layer = std::min(interest.mappedLayer, model.network().layers.size() - 1);
    refresh(View::FeatureMaps, fits && interest.views.contains(View::FeatureMaps),
            m_imageCount * (maxHiddenLayers + 1) + layer, [&] {
                m_insights.featureMaps =
                    shared(mapFeatures(model, m_session.backend().upload(m_image), layer));
            });
    refresh(View::Mistakes, model.network().classifies && interest.views.contains(View::Mistakes), 0,
            [&] { m_insights.mistakes = shared(findMistakes(m_session.run())); });
}

void Inspector::refreshTrace(const Interest& interest) {
    const bool isOpen = interest.views.contains(View::Microscope);
    const bool wantsNudge =
        interest.nudgedWeight && interest.nudgedWeight < m_session.run().model().network().weightCount();
    // The next step also depends on the live settings.
    if (m_insights.trace && !m_insights.trace->hasLiveSettings(m_session.run().settings())) {
        m_timings.erase(View::Microscope);
    }
    const std::uint64_t choice = (interest.tracedRow ? *interest.tracedRow + 1ULL : 0) << 32U |
                                 (wantsNudge ? *interest.nudgedWeight + 1 : 0);
    refresh(View::Microscope, isOpen, choice, [&] {
        m_insights.trace = shared(probe().trace(interest.tracedRow));
        m_insights.nudge.reset();
        if (wantsNudge) {
            m_insights.nudge = {*interest.nudgedWeight,
                                probe().nudge(*m_insights.trace, *interest.nudgedWeight)};
        }
    });
}

} // namespace epochscope::studio
