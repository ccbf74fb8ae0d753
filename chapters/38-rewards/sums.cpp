#include "sums.hpp"

namespace clearhead::ch38 {

Ids made_problem(Random& random, bool unseen) {
    Size number = 0;
    do {
        number = random.below(1'000'000);
    } while ((mix(0, number) % 10 == 0) != unseen);
    Ids problem;
    for (; problem.size() < 6; number /= 10) {
        problem.push_back(zero_id + number % 10);
    }
    problem.push_back(equals_id);
    return problem;
}

Ids running_sums(const Ids& problem) {
    Ids sums;
    for (Size i = 0, sum = 0; problem.at(i) != equals_id; ++i) {
        sum += problem[i] - zero_id;
        sums.push_back(zero_id + sum % 10);
    }
    return sums;
}

Transcript transcript_of(const Ids& problem, const Ids& answer) {
    Transcript transcript;
    transcript.add({start_id}, false);
    transcript.add(problem, false);
    transcript.add(answer, true);
    return transcript;
}

Ids made_answer(const Ids& problem, double working_share, Random& random) {
    const double lot = random.uniform();
    if (lot >= 0.95) {
        return {end_id};
    }
    const Ids sums = running_sums(problem);
    Ids answer = lot < working_share ? sums : Ids{};
    answer.insert(answer.end(), {so_id, sums.back(), end_id});
    return answer;
}

std::optional<TokenId> result_of(const Ids& answer) {
    const Size n = answer.size();
    const bool has_one = n >= 3 && answer[n - 3] == so_id && answer[n - 1] == end_id;
    return has_one ? std::optional(answer[n - 2]) : std::nullopt;
}

std::string text_of(const Ids& tokens) {
    static const Lines names{"<pad>", "<unk>", "<s>", "</s>", "0", "1", "2", "3",
                             "4",     "5",     "6",   "7",    "8", "9", "=", "so"};
    std::string text;
    for (const TokenId token : tokens) {
        text += (text.empty() ? "" : " ") + names.at(token);
    }
    return text;
}

}  // namespace clearhead::ch38
