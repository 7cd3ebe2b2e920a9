#pragma once
#include <cstdlib>
#define T(name, v)                                                   \
  ([] {                                                              \
    static const double x = getenv(name) ? atof(getenv(name)) : (v); \
    return x;                                                        \
  }())
