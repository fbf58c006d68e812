#include "samples/data_settings.h"

#include <array>

namespace epochscope {

Choices choicesOf(Source) {
    static constexpr std::array<Choice, 9> choices{{
        {"xor", "XOR", "Opposite corners share a class. No straight line separates them."},
        {"circles", "Circles", "One class surrounds the other."},
        {"blobs", "Blobs", "Three clouds that straight lines can separate."},
        {"spirals", "Two spirals", "Two arms wound around each other: a hard test for a small network."},
        {"moons", "Moons", "Two half circles that reach into each other."},
        {"curve", "Curve", "A wavy function of one input, to be fitted."},
        {"surface", "Surface", "Hills and hollows over two inputs, to be fitted."},
        {"fashion-mnist", "Fashion-MNIST", "70,000 small grey pictures of clothes, by Zalando Research."},
        {"file", "File", "Your own table or IDX file."},
    }};
    return choices;
}

Choices choicesOf(Task) {
    static constexpr std::array<Choice, 3> choices{{
        {"auto", "Automatic", "Words or a few whole numbers are classes; anything else is a quantity."},
        {"classify", "Classify", "Each different value of the target is a class."},
        {"regress", "Predict a number", "The target is a quantity."},
    }};
    return choices;
}

Settings<DataSettings> DataSettings::settings() {
    using D = DataSettings;
    static const std::array all{
        settingFor<D, &D::source>({"source", "Source", "Where the samples come from."}),
        settingFor<D, &D::samples>({"samples", "Samples", "How many points to generate.", 4, 1e6}),
        settingFor<D, &D::noise>(
            {"noise", "Noise", "How far generated points stray from their ideal place.", 0, 1}),
        settingFor<D, &D::task>({"task", "Task", "Whether the target is a class or a quantity."}),
        settingFor<D, &D::imageSize>({"image-size", "Image size",
                                      "Scales grey images to this many pixels a side. 0 keeps their size.", 0,
                                      256}),
        settingFor<D, &D::validation>(
            {"validation", "Validation",
             "The share of samples kept from training, to show how the network does on new ones.", 0, 0.9}),
        settingFor<D, &D::dataSeed>(
            {"data-seed", "Data seed",
             "Decides which samples are generated and held out. Runs with the same one can be compared.", 0,
             4294967295.0}),
    };
    return all;
}

} // namespace epochscope
