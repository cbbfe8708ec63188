#include "solve/search/refine.hpp"

#include <Eigen/QR>
#include <boost/multiprecision/mpfr.hpp>
#include <numeric>

#include "rbar/base/deadline.hpp"
#include "solve/search/sparse.hpp"

namespace mp = boost::multiprecision;

/// The precision is part of the type, because Boost shares its default precision among threads.
template <unsigned Digits>
using Float = mp::number<mp::mpfr_float_backend<Digits, mp::allocate_stack>, mp::et_off>;

/// Boost's own adapter does not compile with Eigen 3.4.
template <unsigned Digits>
struct Eigen::NumTraits<Float<Digits>> : Eigen::GenericNumTraits<Float<Digits>> {
    static Float<Digits> dummy_precision() { return 1000 * std::numeric_limits<Float<Digits>>::epsilon(); }
};

namespace rbar::numeric {

namespace {

/// The iteration ends if this many steps do not halve the residual.
constexpr int refining_patience = 12;

/// Puts the rows and columns that have a low degree first, unless their entries are much smaller.
double preference(int degree) { return std::pow(std::max(degree, 1), -4.0); }

template <unsigned Digits>
class Newton {
    using Real = Float<Digits>;
    using Column = Eigen::Matrix<Real, Eigen::Dynamic, 1>;
    using Table = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
    using Qr = Eigen::ColPivHouseholderQR<Table>;

public:
    Newton(const Polynomials& equations, const Vector& start)
        : equations_(equations),
          n_(static_cast<int>(start.size())),
          system_(equations, n_, to_real),
          x_(n_),
          scales_(Column::Ones(system_.rows())) {
        for (int i = 0; i < n_; ++i) x_[i] = to_real(start[i]);
        move_to(x_);
        for (int i = 0; i < system_.rows(); ++i) scales_[i] = 1 / std::max(Real(1), gradients_.col(i).norm());
        move_to(x_);
    }

    std::optional<Refined> run(int iterations) {
        Real caution = 1, earlier = norm_;
        for (int done = 1; norm_ > tiny(0.75); ++done) {
            check_deadline();
            if (done > iterations || x_.norm() > 1 / tiny(0.3)) return std::nullopt;
            caution = advance(step(caution)) ? std::max(Real(caution / 8), Real(1e-6)) : Real(caution * 64);
            if (done % refining_patience != 0) continue;
            if (2 * norm_ > earlier) return std::nullopt;
            earlier = norm_;
        }
        advance(step(1));
        return result(std::max(Real(64 * step(1).norm()), Real(tiny(0.9) * (1 + x_.norm()))));
    }

private:
    static Real to_real(const Rational& x) {
        return Real(x.numerator().to_string()) / Real(x.denominator().to_string());
    }
    /// The size below which this share of the digits is zero.
    static Real tiny(double share) { return ldexp(Real(1), -static_cast<int>(share * Digits * 3.32)); }

    Column residuals_at(const Column& x, Real* gradients = nullptr) const {
        Column values(system_.rows());
        system_.evaluate(x.data(), values.data(), gradients);
        return values.cwiseProduct(scales_);
    }

    void move_to(const Column& x) {
        x_ = x;
        gradients_.resize(n_, system_.rows());
        residuals_ = residuals_at(x_, gradients_.data());
        for (int i = 0; i < system_.rows(); ++i) gradients_.col(i) *= scales_[i];
        norm_ = residuals_.norm();
    }

    /// Damping in proportion to the residual keeps the convergence quadratic on a smooth set of solutions.
    Column step(const Real& caution) const {
        if (norm_ == 0) return Column::Zero(n_);
        Table stacked = Table::Zero(system_.rows() + n_, n_);
        stacked.topRows(system_.rows()) = gradients_.transpose();
        for (int i = 0; i < n_; ++i) stacked(system_.rows() + i, i) = caution * norm_ + tiny(0.6);
        Column target = Column::Zero(stacked.rows());
        target.head(system_.rows()) = -residuals_;
        return Qr(stacked).solve(target);
    }

    /// Takes the step if it helps. At a root of multiplicity k, the best step is k times Newton's.
    bool advance(const Column& direction) {
        Column best = x_;
        Real least = norm_;
        for (int k = 1; k <= 8 && least * 1000 > norm_; ++k) {
            const Column next = x_ + direction * Real(k);
            const Real norm = residuals_at(next).norm();
            if (!(norm < least)) break;
            best = next;
            least = norm;
        }
        if (least == norm_) return false;
        move_to(best);
        return true;
    }

    /// The indices of the columns in the order in which pivoting takes them.
    static std::vector<int> pivots(Table table, const std::vector<int>& degrees) {
        for (int j = 0; j < table.cols(); ++j) table.col(j) *= Real(preference(degrees[j]));
        const Qr qr(table);
        return {qr.colsPermutation().indices().begin(), qr.colsPermutation().indices().end()};
    }

    Refined result(const Real& error) const {
        Refined refined;
        for (const Real& value : x_) {
            const bool zero = abs(value) < tiny(1);
            refined.x.push_back(zero ? 0 : Rational::parse(value.str(Digits, std::ios::scientific)).value());
        }
        // At a multiple root, the gradients are as far from dependent as the point is from the root.
        const Real noise = std::max(Real(error * 1000), tiny(0.45));
        const Qr qr(gradients_);
        int rank = 0;
        while (rank < std::min(n_, system_.rows()) && abs(qr.matrixQR()(rank, rank)) > noise) ++rank;
        // A small gradient magnifies the rounding errors, which the last step does not show.
        const Real rounding = rank == 0 ? error : tiny(0.95) * (1 + x_.norm()) / abs(qr.matrixQR()(rank - 1, rank - 1));
        refined.bits = -static_cast<long>(ilogb(std::max(error, rounding))) - 1;
        // The residual falls as the k-th power of the distance to a k-fold root, and is lost in rounding long before
        // it.
        if (rank < std::min(n_, system_.rows())) refined.bits = std::min(refined.bits, 2L * Digits / 3);

        std::vector<int> row_degrees, column_degrees(n_);
        for (const Polynomial& p : equations_) {
            row_degrees.push_back(p.degree());
            for (int i = 0; i < n_; ++i) column_degrees[i] = std::max(column_degrees[i], p.degree(i));
        }
        refined.rows = pivots(gradients_, row_degrees);
        refined.rows.resize(rank);
        refined.spare = pivots(gradients_.transpose(), column_degrees);
        refined.spare.erase(refined.spare.begin(), refined.spare.begin() + rank);
        std::stable_sort(refined.spare.begin(), refined.spare.end(),
                         [&](int i, int j) { return column_degrees[i] > column_degrees[j]; });
        return refined;
    }

    const Polynomials& equations_;
    int n_;
    Sparse<Real> system_;
    Column x_, scales_, residuals_;
    Table gradients_;  ///< One column for each equation.
    Real norm_;
};

}  // namespace

std::optional<Refined> refine(const Polynomials& equations, const Vector& start, Precision precision, int iterations) {
    const auto is_zero = [](const Polynomial& p) { return p.is_zero(); };
    if (std::all_of(equations.begin(), equations.end(), is_zero)) {
        Refined refined{.x = start, .bits = 3L * static_cast<int>(precision), .spare = std::vector<int>(start.size())};
        std::iota(refined.spare.begin(), refined.spare.end(), 0);
        return refined;
    }
    const auto is_absurd = [](const Polynomial& p) { return p.degree() == 0; };
    if (std::any_of(equations.begin(), equations.end(), is_absurd)) return std::nullopt;
    if (precision == Precision::low) return Newton<unsigned(Precision::low)>(equations, start).run(iterations);
    return Newton<unsigned(Precision::high)>(equations, start).run(iterations);
}

}  // namespace rbar::numeric
