#include "31-looking-inside/heads.hpp"

#include "clearhead/ops/scale.hpp"

namespace clearhead::ch31 {

Labels head_names(const Model& model) {
    Labels names = activation_names(model.parameters(), "*.head.*.output");
    for (std::string& name : names) {
        name.erase(name.rfind('.'));
    }
    return names;
}

std::string short_name(std::string name) {
    const bool is_single = name.starts_with("stack.");
    for (const std::string part : {"stack.", "_attention", ".head", is_single ? ".self" : ""}) {
        if (const Size at = name.find(part); at != name.npos) {
            name.erase(at, part.size());
        }
    }
    return name;
}

std::list<Probe> knock_out(const Model& model, const Labels& heads) {
    std::list<Probe> probes;  // a list, because a probe cannot be moved
    for (const std::string& head : heads) {
        probes.emplace_back(model.parameters(), head + ".output",
                            [](const ProbePoint& at) { return scaled(at.value, 0); });
    }
    return probes;
}

}  // namespace clearhead::ch31
