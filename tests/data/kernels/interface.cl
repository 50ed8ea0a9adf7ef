// A private array whose initializer lies in a variable that only a constant refers to.
// Gives: 0 0 0 0
int sum(const int *values) { return values[0] + values[5]; }

kernel void k(global int *p) {
    int zeros[6] = {0};
    p[get_global_id(0)] = sum(zeros);
}
