#pragma once

// Include this before any of Highway. It keeps AVX-512, AVX2, NEON and the baseline: each further target would lengthen
// the build for little gain, and vectors of unknown size cannot be put in arrays.
#define HWY_DISABLED_TARGETS \
    ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
