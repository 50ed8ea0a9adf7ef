#include "factor.h"

inline int scaled(int x) { return x * FACTOR + OFFSET; }

kernel void scale(global int *values) {
    int i = get_global_id(0);
    values[i] = scaled(i);
}
