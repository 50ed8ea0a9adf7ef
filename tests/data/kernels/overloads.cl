// A program's own overloads of names that built-in functions have, or start with.
// Gives: 21 27 33 39
typedef struct { int value; } Box;
#define OWN int __attribute__((overloadable))
OWN length(Box box) { return box.value + 1; }
OWN dot(Box box) { return box.value + 2; }
OWN mad(Box box) { return box.value + 3; }
OWN convert_box(Box box) { return box.value + 4; }
OWN vload_box(Box box) { return box.value + 5; }
OWN read_image_box(Box box) { return box.value + 6; }

kernel void k(global int *p) {
    Box box = {(int)get_global_id(0)};
    p[box.value] = length(box) + dot(box) + mad(box) + convert_box(box) + vload_box(box) +
                   read_image_box(box) + convert_int(dot((float2)0, (float2)1));
}
