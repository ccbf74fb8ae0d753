#include "clearhead/decode/groups.hpp"

#include "clearhead/platform/threads.hpp"

namespace clearhead {

Matrix in_groups(const std::vector<Size>& lengths, Size threads,
                 const std::function<Matrix(Range texts)>& rows_for) {
    constexpr Size enough_tokens = 256;
    std::vector<Range> groups;
    Size tokens = enough_tokens;
    for (Size i = 0; i < lengths.size(); ++i) {
        if (tokens >= enough_tokens) {
            groups.push_back({i, 0});
            tokens = 0;
        }
        ++groups.back().count;
        tokens += lengths[i];
    }
    std::vector<Matrix> parts(groups.size());
    parallel_for(groups.size(), threads, [&](Size g) { parts[g] = rows_for(groups[g]); });
    Matrix all = unfilled(lengths.size(), parts.empty() ? 0 : columns(parts[0]));
    for (Size g = 0; g < groups.size(); ++g) {
        paste(all, parts[g], groups[g].first, 0);
    }
    return all;
}

}  // namespace clearhead
