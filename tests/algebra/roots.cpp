#include "rbar/algebra/roots.hpp"

#include "support/properties.hpp"

using namespace rbar;
using namespace rbar::test;

TEST_CASE("roots, sign counts and Newton sums agree with planted roots") {
    const Ring ring({"a", "x"}), line({"x"});
    for_seeds(100, [&](Draw& draw) {
        const Polynomial x = ring.generator("x"), g = in_ring(draw.polynomial(line), ring);
        const Polynomial weight = in_ring(draw.polynomial(line), ring);
        const auto at = [&](const Polynomial& p, const Rational& z) {
            return *substitute(p, {{"x", ring.constant(z)}}).number();
        };
        Polynomial f = ring.constant(Rational(-2, 3));
        std::set<Rational> planted;
        Rational total;
        for (int i = draw.integer(1, 7); i > 0; --i) {
            const Rational z = draw.rational();
            f *= x - z;
            planted.insert(z);
            total += at(weight, z) * at(g, z).pow(5);
        }
        CHECK(RootSums(f, weight, 10).of(in_ring(g, line).pow(5)) == total);

        f *= x * x + Rational(10).pow(-28);
        const Balls roots = real_roots(f, 80);
        REQUIRE(roots.size() == planted.size());
        int signs = 0, index = 0;
        for (const Rational& z : planted) {
            CHECK(roots[index].contains(Ball(z, 100000)));
            CHECK(roots[index++].accurate_bits() >= 80);
            signs += at(g, z).sign();
        }
        CHECK(tarski_count(g, f) == signs);
    });
}

TEST_CASE("many planted roots are found, also beside a close pair or a complex pair") {
    const Ring ring({"x"});
    const Polynomial x = ring.generator("x");
    for_seeds(12, [&](Draw& draw) {
        std::set<Rational> planted;
        while (planted.size() < 26) planted.insert(Rational(draw.integer(-30, 30), 3));
        const int twist = draw.integer(0, 3);
        if (twist == 1) planted.insert(*planted.begin() + Rational(10).pow(-20));
        Polynomial f = twist == 2 ? x * x + Rational(10).pow(-20) : ring.constant(-3);
        for (const Rational& z : planted) f *= x - z;
        const Balls roots = real_roots(f, 300);
        REQUIRE(roots.size() == planted.size());
        int index = 0;
        for (const Rational& z : planted) {
            CHECK(roots[index].contains(Ball(z, 10000)));
            CHECK(roots[index++].accurate_bits() >= 300);
        }
    });
}

TEST_CASE("signs at an irrational root are exact") {
    const Ring ring({"x"});
    const RealRoot root{polynomial(ring, "x^2 - 2"), 1};
    CHECK(root.sign(polynomial(ring, "x^4 - 4")) == 0);
    CHECK(root.sign(polynomial(ring, "x - 1.41421356237309504880168872420969807")) == 1);
    CHECK(root.sign(polynomial(ring, "x - 1.41421356237309504880168872420969808")) == -1);
    CHECK(RootSums(polynomial(ring, "x^2 + 1"), ring.constant(1), 2).of(polynomial(ring, "x^2")) == -2);
}
