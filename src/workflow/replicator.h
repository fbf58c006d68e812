#pragma once

#include "engine/backend.h"

#include <iosfwd>

namespace epochscope {

/// The two halves of a trained replicator, which meet at its narrowest layer.
class Replicator {
public:
    /// Throws an InputError if the network is no replicator, or has no dense hidden layer.
    Replicator(Backend& backend, const Network& network, std::span<const float> weights);

    /// For each of the samples.
    std::vector<float> codesOf(const DeviceSamples& samples);
    std::vector<float> restore(const std::vector<float>& code);
    /// CSV with a row for each sample.
    void writeCodes(const DeviceSamples& samples, std::ostream& out);

private:
    Backend& m_backend;
    std::unique_ptr<Model> m_squeezer;
    std::unique_ptr<Model> m_restorer;
};

} // namespace epochscope
