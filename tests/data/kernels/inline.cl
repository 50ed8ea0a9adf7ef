// Every spelling of inline.
// Gives: 0 10 20 30
inline int plain(int x) { return x; }
static inline int with_static(int x) { return x; }
extern inline int with_extern(int x) { return x; }
__inline int gnu(int x) { return x; }
extern __inline__ int gnu_extern(int x) { return x; }
inline __attribute__((always_inline)) int always(int x) { return x; }
extern inline __attribute__((always_inline)) int always_extern(int x) { return x; }
extern inline __attribute__((noinline)) int never(int x) { return x; }
inline __attribute__((overloadable)) int overloaded(int x) { return x; }
int declared(int x);
inline int declared(int x) { return x; }

kernel void k(global int *p) {
    int i = get_global_id(0);
    p[i] = plain(i) + with_static(i) + with_extern(i) + gnu(i) + gnu_extern(i) + always(i) +
           always_extern(i) + never(i) + overloaded(i) + declared(i);
}
