// Program-scope pointers into arrays and structures, alone and in a table.
// Gives: 20 30 6 11
typedef struct { char tag; int values[3]; } Row;
constant int array[] = {10, 20, 30, 40};
constant Row rows[] = {{1, {1, 2, 3}}, {2, {4, 5, 6}}};
constant int *constant second = &array[1];
constant int *constant table[] = {&array[2], &rows[1].values[2], &array[0]};

kernel void k(global int *p) {
    int i = get_global_id(0);
    p[i] = i == 0 ? *second : *table[i - 1] + (i == 3);
}
