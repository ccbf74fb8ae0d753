/// @file
/// Choices about matrix products, which hold for one thread and a while.
#pragma once

#include <utility>

#include "clearhead/tensor/types.hpp"

namespace clearhead {

/// What the factors of a product are rounded to. Its sums and its result are never rounded.
enum class ProductPrecision {
    single,  ///< They are used as they are.
    bf16,    ///< 8 significant bits, if has_bf16() and the product is large enough to gain by it.
};

/// Whether this build can multiply in bf16, for which it needs a processor with AVX512-BF16.
bool has_bf16();

/// How products are worked out.
struct ProductSettings {
    ProductPrecision precision = ProductPrecision::single;  ///< Of the factors.
    Size threads = 1;  ///< For a large product; 0 for all cores. More than 1 suits a lone sequence.
};

/// Applies the settings to this thread's products, until the end of its scope.
class UsingProducts {
  public:
    explicit UsingProducts(ProductSettings chosen) : earlier_(std::exchange(in_force, chosen)) {}
    ~UsingProducts() { in_force = earlier_; }
    UsingProducts(const UsingProducts&) = delete;
    UsingProducts& operator=(const UsingProducts&) = delete;

    static ProductSettings current() { return in_force; }  ///< Those in force.

  private:
    static inline thread_local ProductSettings in_force;
    ProductSettings earlier_;
};

}  // namespace clearhead
