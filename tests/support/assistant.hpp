/// What PyTorch and transformers gave tests/reference/make_assistant_fixture.py.
#pragma once

#include "clearhead/formats/safetensors.hpp"
#include "clearhead/tensor/tape.hpp"
#include "support/support.hpp"

namespace clearhead::test {

inline Matrix recorded(const std::string& name) {
    return read_safetensors(source_path("tests/reference/assistant.safetensors")).tensors.at(name);
}

/// Checks an operation's result and its gradient.
inline void check_against_pytorch(const std::string& name,
                                  const std::function<Tensor(const Tensor&)>& operation) {
    const Tensor x(recorded(name + ".x0"));
    Tape tape;
    const Tensor y = tape.record([&] { return operation(x); });
    tape.backward(y, recorded(name + ".dy"));
    check_close(y.value(), recorded(name + ".y"));
    check_close(tape.gradient(x), recorded(name + ".dx0"));
}

}  // namespace clearhead::test
