// Dimensions that are out of range, as constants and as variables.
// Gives: 1104 1101 1101 1101
kernel void k(global int *p) {
    uint i = get_global_id(0);
    p[i] = 1000 * get_global_size(3) + 100 * get_num_groups(7) + 10 * get_global_id(4) +
           get_group_id(3 + i) + get_global_size(5 * i);
}
