#include "clearhead/layers/parameters.hpp"

#include <algorithm>

#include "clearhead/layers/probe_site.hpp"
#include "clearhead/tensor/error.hpp"

namespace clearhead {

Parameters::Parameters(std::uint64_t seed)
    : store_(std::make_shared<Store>(
          Store{Random(seed), {}, std::make_shared<detail::Switchboard>()})) {}

Parameters Parameters::operator/(const std::string& part) const {
    Parameters inner = *this;
    inner.prefix_ += part + ".";
    return inner;
}

Parameters Parameters::with_biases(bool wanted) const {
    Parameters same = *this;
    same.biases_ = wanted;
    return same;
}

Tensor Parameters::add(const std::string& name, Matrix value) const {
    const TensorRole role = rows(value) > 1 ? TensorRole::matrix : TensorRole::bias;
    return add(name, std::move(value), role);
}

Tensor Parameters::add(const std::string& name, Matrix value, TensorRole role) const {
    if (role == TensorRole::constant || (role == TensorRole::bias && !biases_)) {
        return Tensor(std::move(value), TensorRole::constant);
    }
    const std::string full_name = prefix_ + name;
    require(std::ranges::find(all(), full_name, &Parameter::name) == all().end(),
            "two parameters are called {}", full_name);
    store_->parameters.push_back({full_name, Tensor(std::move(value), role)});
    return all().back().tensor;
}

Tensor Parameters::find(const std::string& name) const {
    const auto found = std::ranges::find(all(), prefix_ + name, &Parameter::name);
    require(found != all().end(), "there is no parameter called {}{}", prefix_, name);
    return found->tensor;
}

Size Parameters::count() const {
    Size numbers = 0;
    for (const Parameter& parameter : all()) {
        numbers += parameter.tensor.size();
    }
    return numbers;
}

Parameters Parameters::only(std::vector<Parameter> chosen) const {
    Parameters some = *this;
    some.store_ = std::make_shared<Store>(Store{random(), std::move(chosen), switchboard()});
    return some;
}

}  // namespace clearhead
