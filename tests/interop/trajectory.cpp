// Trains a workload for twenty steps in fp32, and prints all that another framework needs to repeat them.
#include "lab/bench.h"
#include "network/initial_weights.h"
#include "network/input_error.h"
#include "reference/reference_model.h"
#include "samples/random_samples.h"
#include "workflow/session.h"

#include <iostream>

namespace epochscope {
namespace {

constexpr unsigned steps = 20;

void writeFloats(const Path& file, const std::vector<float>& values) {
    writeFile(file, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

void writeTrajectory(Workload workload, const Path& folder) {
    TrainingSettings& settings = workload.settings;
    settings.precision = Precision::Fp32;
    const auto devices = listDevices();
    Backend backend(devices[chooseDevice(devices, "auto")], userProgramCache());
    const auto model = backend.createModel(workload.network, settings);
    const auto samples =
        std::make_shared<Samples>(randomSamples(workload.network, steps * settings.batch, 1));

    model->load({.weights = initialWeights(workload.network, settings.initialization, settings.seed)});
    writeFloats(folder / "before", model->weights());
    Json losses = Json::array();
    for (const Score& score : model->train(backend.upload(samples), std::vector(steps, settings.rate))) {
        losses.push_back(score.loss());
    }
    writeFloats(folder / "after", model->weights());
    writeFloats(folder / "inputs", samples->floats);
    writeFloats(folder / "targets", samples->targets);
    const Rows order = reference::epochOrder(samples->rows, settings.seed, 0);
    std::cout << jsonText({{"losses", losses}, {"order", order}, {"device", backend.device().name}}) << '\n';
}

} // namespace
} // namespace epochscope

int main(int count, char** arguments) {
    using namespace epochscope;
    try {
        if (count != 3) {
            throw InputError("Usage: trajectory WORKLOAD-AS-JSON FOLDER");
        }
        prepareDrivers();
        writeTrajectory(readWorkload(parseJson(arguments[1])), arguments[2]);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
