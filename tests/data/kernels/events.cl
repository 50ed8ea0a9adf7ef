// Waiting for copies, by one event and by an array of them.
// Gives: 2 3 4 5
constant int one = 1;

kernel void k(global int *p) {
    local int copy[2][4];
    int i = get_global_id(0), size = get_local_size(0), own = get_local_id(0);
    p[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t single = async_work_group_copy(copy[0], p + i - own, size, 0);
    wait_group_events(1, &single);
    event_t several[2];
    several[0] = async_work_group_copy(copy[1], p + i - own, size, 0);
    wait_group_events(1, several);
    several[1] = async_work_group_copy(copy[0], p + i - own, size, 0);
    wait_group_events(1, &several[1]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    p[i] = (copy[0][own] + copy[1][own]) / 2 + 2 * one;
}
