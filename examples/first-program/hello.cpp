#include "clearhead/ops/attention.hpp"
#include "clearhead/report/print.hpp"

using namespace clearhead;

int main() {
    const Matrix x{{1, 0}, {0, 1}, {1, 1}};
    print_matrix("Who looks at whom", attend(x, x, x, Mask::causal()).weights);
}
