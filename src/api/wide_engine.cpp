#include "gpuprimes/wide.hpp"

namespace gpuprimes {

WideEngine::WideEngine(Engine& engine, Certainty certainty)
    : session_(engine.session_.get()), certainty_(certainty) {}

}  // namespace gpuprimes
