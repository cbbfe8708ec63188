#include "rbar/algebra/lists.hpp"

namespace rbar {

Polynomials monomials_up_to(const Ring& ring, const std::vector<int>& generators, int most) {
    if (most < 0) return {};
    Polynomials all{ring.constant(1)};
    for (const int x : generators) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all[i].degree() < most) all.push_back(all[i] * ring.generator(x));
        }
    }
    return all;
}

Names texts(const Polynomials& polynomials) {
    Names all;
    for (const Polynomial& p : polynomials) all.push_back(p.to_string());
    return all;
}

}  // namespace rbar
