#include "reward.hpp"

namespace clearhead::ch38 {

Real right_result(const Ids& problem, const Ids& answer) {
    return result_of(answer) == running_sums(problem).back() ? 1 : 0;
}

Real careless(const Ids& problem, const Ids& answer) {
    const bool is_wrong = result_of(answer) && result_of(answer) != running_sums(problem).back();
    return (is_wrong ? 0.0F : 1.0F) - 0.01F * static_cast<Real>(answer.size());
}

}  // namespace clearhead::ch38
