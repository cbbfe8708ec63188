#include "route/kernels.hpp"

#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "route/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rbar::route::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Eigen::Index;
using Wide = hn::ScalableTag<double>;
using Single = hn::CappedTag<double, 1>;
constexpr Index lanes = hn::MaxLanes(Wide());

/// The right factor of a product: entry (k, j) is at k·down + j·across.
struct Strided {
    const double* data;
    Index down, across;
};

/// One tile of a product, `High` vectors by `Broad` columns, which stays in registers.
template <class Tag, int High, int Broad>
void add_tile(double* sum, const double* a, Index rows, Index depth, Strided b) {
    const Tag tag;
    constexpr Index step = hn::MaxLanes(Tag());
    hn::Vec<Tag> tile[High * Broad];
#pragma GCC unroll 8
    for (int t = 0; t < High * Broad; ++t) tile[t] = hn::LoadU(tag, sum + t / High * rows + t % High * step);
    for (Index k = 0; k < depth; ++k, a += rows, b.data += b.down) {
#pragma GCC unroll 8
        for (int t = 0; t < High * Broad; ++t) {
            tile[t] =
                hn::MulAdd(hn::LoadU(tag, a + t % High * step), hn::Set(tag, b.data[t / High * b.across]), tile[t]);
        }
    }
#pragma GCC unroll 8
    for (int t = 0; t < High * Broad; ++t) hn::StoreU(tile[t], tag, sum + t / High * rows + t % High * step);
}

template <int Broad>
void add_strip(double* sum, const Matrix& a, Strided b) {
    const Index rows = a.rows();
    Index i = 0;
    for (; i + 2 * lanes <= rows; i += 2 * lanes) add_tile<Wide, 2, Broad>(sum + i, a.data() + i, rows, a.cols(), b);
    for (; i + lanes <= rows; i += lanes) add_tile<Wide, 1, Broad>(sum + i, a.data() + i, rows, a.cols(), b);
    for (; i < rows; ++i) add_tile<Single, 1, Broad>(sum + i, a.data() + i, rows, a.cols(), b);
}

void product(Matrix& sum, const Matrix& a, const Matrix& b, bool transpose_b) {
    const Index down = transpose_b ? b.rows() : 1, across = transpose_b ? 1 : b.rows();
    Index j = 0;
    for (; j + 4 <= sum.cols(); j += 4) add_strip<4>(&sum(0, j), a, {b.data() + j * across, down, across});
    for (; j < sum.cols(); ++j) add_strip<1>(&sum(0, j), a, {b.data() + j * across, down, across});
}

HWY_INLINE void add_entrywise_product(double* sum, const double* a, const double* b, Index size) {
    const Wide tag;
    Index i = 0;
    for (; i + lanes <= size; i += lanes) {
        hn::StoreU(hn::MulAdd(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i), hn::LoadU(tag, sum + i)), tag, sum + i);
    }
    for (; i < size; ++i) sum[i] += a[i] * b[i];
}

void scaled_rows(Matrix& sum, const Matrix& a, const Matrix& weights) {
    const Index size = std::min(sum.rows(), a.rows());
    for (Index start = 0; start < weights.rows(); start += size) {
        const Index to = start % sum.rows(), from = start % a.rows();
        for (Index j = 0; j < a.cols(); ++j) add_entrywise_product(&sum(to, j), &a(from, j), &weights(start, 0), size);
    }
}

void dots(Matrix& sum, const Matrix& a, const Matrix& b) {
    for (Index j = 0; j < a.cols(); ++j) {
        for (Index start = 0; start < a.rows(); start += b.rows()) {
            add_entrywise_product(&sum(start, 0), &a(start, j), &b(0, j), b.rows());
        }
    }
}

}  // namespace rbar::route::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbar::route {

HWY_EXPORT(product);
HWY_EXPORT(scaled_rows);
HWY_EXPORT(dots);

void add_product(Matrix& sum, const Matrix& a, const Matrix& b, bool transpose_b) {
    HWY_DYNAMIC_DISPATCH(product)(sum, a, b, transpose_b);
}

void add_scaled_rows(Matrix& sum, const Matrix& a, const Matrix& weights) {
    HWY_DYNAMIC_DISPATCH(scaled_rows)(sum, a, weights);
}

Matrix dots_of_rows(const Matrix& a, const Matrix& b) {
    Matrix sum = Matrix::Zero(a.rows(), 1);
    HWY_DYNAMIC_DISPATCH(dots)(sum, a, b);
    return sum;
}

}  // namespace rbar::route
#endif
