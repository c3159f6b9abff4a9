#include <math.h>
#include <string.h>

#include "cells.h"
#include "rig.h"

enum { MOST_CELLS = 8192, MOST_STORED = 16384 };

/* A grid in plain C. Its periodic axes have no ghosts. */
typedef struct {
    int64_t shape[3], walls[3];
    double cells[MOST_STORED];
} plain;

static void next_cell(int64_t *x, int64_t *y, int64_t *z, const int64_t low[3], const int64_t high[3])
{
    if (++*x < high[0])
        return;
    *x = low[0];
    if (++*y < high[1])
        return;
    *y = low[1];
    ++*z;
}

#define EACH_CELL(low, high) \
    int64_t x = (low)[0], y = (low)[1], z = (low)[2]; \
    x < (high)[0] && y < (high)[1] && z < (high)[2]; \
    next_cell(&x, &y, &z, low, high)

static const int64_t origin[3];

/* Eight ranks cut the third and fourth along every axis. The small ones leave ranks with thin blocks, or
 * none. */
static const int64_t shapes[][3] = {{23, 11, 13}, {5, 3, 7}, {21, 10, 10}, {3, 3, 3},
                                    {75, 2, 1},   {1, 1, 1}, {2, 1, 3}};
enum { SHAPES = sizeof shapes / sizeof *shapes };

static int64_t wrap(int64_t coordinate, int64_t cells)
{
    return (coordinate % cells + cells) % cells;
}

static double *at(plain *grid, int64_t x, int64_t y, int64_t z)
{
    const int64_t cell[3] = {x, y, z};
    int64_t index = 0;
    for (int k = 2; k >= 0; k--)
        index = index * (grid->shape[k] + 2 * grid->walls[k]) +
                (grid->walls[k] ? cell[k] + grid->walls[k] : wrap(cell[k], grid->shape[k]));
    CHECK(index >= 0 && index < MOST_STORED);
    return &grid->cells[index];
}

static const double *without_ghosts(plain *grid)
{
    static double cells[MOST_CELLS];
    int64_t count = 0;
    for (EACH_CELL(origin, grid->shape))
        cells[count++] = *at(grid, x, y, z);
    return cells;
}

/* Fills the member and its plain twin with noise, and leaves walls at zero. */
static plain *start(const rig *r, int member, const int64_t shape[3])
{
    static plain grid;
    const int domain = r->module->members[member].domain;
    const aeth_grid_info *info = &r->module->grids[domain];
    memset(&grid, 0, sizeof grid);
    for (int k = 0; k < 3; k++) {
        grid.shape[k] = shape[k];
        grid.walls[k] = info->periodic[k] ? 0 : info->halo;
    }
    for (EACH_CELL(origin, shape))
        *at(&grid, x, y, z) = noise(x + 100 * y + 10000 * z);
    OK(aeth_resize_grid(r->instance, domain, shape));
    give(r, member, without_ghosts(&grid));
    return &grid;
}

static void blend(plain *grid, int64_t reach)
{
    static plain old;
    old = *grid;
    for (EACH_CELL(origin, grid->shape)) {
        double total = 0;
        for (int k = 0; k < 27; k++) {
            const double part =
                (k + 1) / 512.0 *
                *at(&old, x + (k % 3 - 1) * reach, y + (k / 3 % 3 - 1) * reach, z + (k / 9 - 1) * reach);
            total += part;
        }
        *at(grid, x, y, z) = total;
    }
}

static void a_periodic_stencil_has_27_points(const rig *r)
{
    for (int s = 0; s < SHAPES; s++) {
        plain *u = start(r, cells_member_u, shapes[s]);
        OK(launch(r, "star")); /* leaves just the faces fresh */
        for (int step = 0; step < 3; step++) {
            OK(launch(r, "blend"));
            OK(launch(r, "flip"));
            blend(u, 1);
        }
        EXPECT(r, cells_member_u, without_ghosts(u));
    }
}

static void set_walls(plain *v)
{
    const int64_t *n = v->shape, low[3] = {0, -2, -2}, high[3] = {n[0], n[1] + 2, n[2] + 2};
    for (int axes = 1; axes <= 2; axes++) {
        for (EACH_CELL(low, high)) {
            const int64_t near_y = y < 0      ? 0
                                   : y < n[1] ? y
                                              : n[1] - 1,
                          near_z = z < 0      ? 0
                                   : z < n[2] ? z
                                              : n[2] - 1;
            if ((near_y != y) + (near_z != z) == axes)
                *at(v, x, y, z) = 0.5 * *at(v, x + 1, near_y, near_y != y ? z : near_z) + (double)(y - z);
        }
    }
}

static void a_halo_of_two_has_walls_from_a_kernel(const rig *r)
{
    for (int s = 0; s < SHAPES; s++) {
        plain *v = start(r, cells_member_v, shapes[s]);
        for (int step = 0; step < 4; step++) {
            if (step % 2) { /* first they are zero; later they must survive */
                OK(launch(r, "wall"));
                set_walls(v);
            }
            OK(launch(r, "blend_wide"));
            OK(launch(r, "take"));
            blend(v, 2);
        }
        EXPECT(r, cells_member_v, without_ghosts(v));
    }
}

static void slant(const rig *r, plain *t, int steps)
{
    static plain old;
    for (int step = 0; step < steps; step++) {
        OK(launch(r, "slant"));
        OK(launch(r, "turn"));
        old = *t;
        for (EACH_CELL(origin, t->shape))
            *at(t, x, y, z) = 0.25 * *at(&old, x + 1, y + 1, z + 1) + 0.5 * *at(&old, x - 1, y - 1, z - 1) +
                              *at(&old, x + 1, y - 1, z);
    }
}

static void paint_with_walls(const rig *r, plain *t, int64_t seed)
{
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(r->instance, cells_member_t, AETH_HOST_OVERWRITE, &view));
    const int64_t low[3] = {-1, -1, -1}, high[3] = {t->shape[0] + 1, t->shape[1] + 1, t->shape[2] + 1};
    for (EACH_CELL(low, high))
        *at(t, x, y, z) = noise(seed + x + 100 * y + 10000 * z);
    for (EACH_CELL(view.low, view.high))
        AETH_CELL(double, view, x, y, z, 0) = *at(t, x, y, z);
}

static void walls_from_the_host_survive_swaps_and_overwrites(const rig *r)
{
    for (int s = 0; s < SHAPES; s++) {
        plain *t = start(r, cells_member_t, shapes[s]);
        for (int seed = 1; seed < 3; seed++) {
            paint_with_walls(r, t, seed);
            slant(r, t, 3);
            give(r, cells_member_t, without_ghosts(t));
            slant(r, t, 2);
            EXPECT(r, cells_member_t, without_ghosts(t));
        }
    }
}

static void a_bound_grid_swaps_its_contents(const rig *r)
{
    static double mine[MOST_CELLS];
    plain *t = start(r, cells_member_t, shapes[1]);
    paint_with_walls(r, t, 1);
    aeth_view view;
    OK(aeth_open(r->instance, cells_member_t, AETH_HOST_READ, &view));
    const aeth_view block = view;
    for (int64_t i = 0; i < view.count; i++)
        mine[i] = AETH_AT(double, view, i, 0);
    OK(aeth_close(&view));

    OK(aeth_bind(r->instance, cells_member_t,
                 &(aeth_memory){mine, AETH_HOST, AETH_F64, block.count, 1, sizeof *mine, 0}));
    slant(r, t, 3);
    OK(aeth_synchronize(r->instance));
    int64_t i = 0;
    for (EACH_CELL(block.begin, block.end)) {
        CHECK(mine[i] == *at(t, x, y, z));
        mine[i++] *= 2;
    }
    for (EACH_CELL(origin, t->shape))
        *at(t, x, y, z) *= 2;
    slant(r, t, 1);
    OK(aeth_unbind(r->instance, cells_member_t));
    slant(r, t, 2);
    EXPECT(r, cells_member_t, without_ghosts(t));
}

static void one_rank_alone_may_write(const rig *r)
{
    plain *u = start(r, cells_member_u, shapes[2]);
    OK(launch(r, "blend"));
    if (aeth_rank(r->context) == 0) {
        AETH_SCOPED_VIEW(view);
        OK(aeth_open(r->instance, cells_member_u, AETH_HOST_READ_WRITE, &view));
        AETH_CELL(double, view, 0, 0, 0, 0) = 1000;
        CHECK((uintptr_t)view.data % 64 == 0 && view.stride[1] % 8 == 0 && view.stride[2] % 16 == 8);
        CHECK(aeth_rank_count(r->context) != 8 ||
              (view.end[0] == 11 && view.end[1] == 5 && view.end[2] == 5));
    }
    *at(u, 0, 0, 0) = 1000;
    OK(launch(r, "blend"));
    blend(u, 1);
    EXPECT(r, cells_member_next, without_ghosts(u));
}

static void resizing_keeps_cells_by_their_coordinates(const rig *r)
{
    static plain expected = {.shape = {9, 2, 8}};
    plain *u = start(r, cells_member_u, shapes[1]);
    for (EACH_CELL(origin, expected.shape))
        *at(&expected, x, y, z) = x < 5 && z < 7 ? *at(u, x, y, z) : 0;
    OK(aeth_resize_grid(r->instance, cells_domain_torus, expected.shape));
    EXPECT(r, cells_member_u, without_ghosts(&expected));
    int64_t shape[3];
    OK(aeth_shape(r->instance, cells_domain_torus, shape));
    CHECK(memcmp(shape, expected.shape, sizeof shape) == 0 &&
          aeth_count(r->instance, cells_domain_torus) == 144);

    FAILS(aeth_resize(r->instance, cells_domain_torus, 5), AETH_ERROR_ARGUMENT, "use aeth_resize_grid()");
    FAILS(aeth_reserve(r->instance, cells_domain_torus, 500), AETH_ERROR_ARGUMENT, "no spare capacity");
    FAILS(aeth_resize_grid(r->instance, cells_domain_dots, shape), AETH_ERROR_ARGUMENT,
          "'dots' is not a grid");
    FAILS(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){1, -2, 3}), AETH_ERROR_ARGUMENT,
          "-2 cells along y");
    FAILS(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){1 << 29, 1 << 29, 1 << 29}),
          AETH_ERROR_MEMORY, "overflow");
    EXPECT(r, cells_member_u, without_ghosts(&expected));
    OK(aeth_resize_grid(r->instance, cells_domain_torus, (int64_t[]){4, 0, 4}));
    OK(launch(r, "blend"));
}

/* Huge terms cancel in pairs, and the rest are whole numbers, so the exact sum is known. */
static void a_global_sum_is_exact(const rig *r)
{
    static double cells[MOST_CELLS];
    const int64_t count = shapes[0][0] * shapes[0][1] * shapes[0][2];
    double exact = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t mirror = count - 1 - i, pair = i < mirror ? i : mirror;
        const bool is_small = pair % 3 == 0 || i == mirror;
        cells[i] = is_small ? (double)i : ldexp(noise(pair), (int)(pair % 400) - 100) * (i < mirror ? 1 : -1);
        exact += is_small ? cells[i] : 0;
    }
    OK(aeth_resize_grid(r->instance, cells_domain_torus, shapes[0]));
    give(r, cells_member_u, cells);
    for (int times = 1; times <= 2; times++) {
        OK(launch(r, "measure"));
        AETH_SCOPED_VIEW(energy);
        OK(aeth_open(r->instance, cells_member_energy, AETH_HOST_READ, &energy));
        CHECK(AETH_AT(double, energy, 0, 0) == times * exact); /* on every rank */
    }
}

static void a_fault_names_the_lowest_cell(const rig *r)
{
    start(r, cells_member_u, shapes[0]);
    OK(cells_set_poisoned((cells_model *)r->instance, (int64_t[]){14, 4, 9}));
    FAILS(launch(r, "insist"), AETH_ERROR_FAULT,
          "kernel 'insist' stopped at cell (14, 4, 9): assertion failed");
    CHECK(aeth_last_fault()->sample == (9 * 11 + 4) * 23 + 14 && aeth_last_fault()->cell[1] == 4);
    OK(launch(r, "blend"));
}

static void a_ring_may_be_shorter_than_its_halo(const rig *r)
{
    for (int64_t n = 1; n < 200; n += n < 10 ? 1 : 93) {
        int64_t now[2][200][2];
        for (int64_t x = 0; x < n; x++)
            memcpy(now[0][x], (int64_t[]){x * x + 1, -x}, sizeof now[0][x]);
        OK(aeth_resize(r->instance, cells_domain_ring, n));
        give(r, cells_member_r, now[0]);
        for (int step = 0; step < 2; step++) {
            OK(launch(r, "spin"));
            OK(launch(r, "roll"));
            for (int64_t k = 0; k < 2 * n; k++)
                now[!step][k / 2][k % 2] =
                    now[step][wrap(k / 2 + 3, n)][k % 2] + 2 * now[step][wrap(k / 2 - 2, n)][k % 2];
        }
        EXPECT(r, cells_member_r, now[0]);
    }
}

static void cells_append_in_row_major_order(const rig *r)
{
    enum { WIDTH = 41, HEIGHT = 7 };
    int32_t marks[HEIGHT][WIDTH] = {{}};
    int64_t places[WIDTH * HEIGHT][2], count = 0;
    const int64_t shape[3] = {WIDTH, HEIGHT, 1};
    for (EACH_CELL(origin, shape))
        marks[y][x] = (int32_t)(1000 * fabs(noise(x + 100 * y)));
    for (EACH_CELL(origin, shape))
        if (x + 1 == WIDTH || marks[wrap(y - 2, HEIGHT)][x + 1] % 3 == 0)
            memcpy(places[count++], (int64_t[]){x, y}, sizeof *places);

    OK(aeth_resize_grid(r->instance, cells_domain_sheet, shape));
    OK(aeth_reserve(r->instance, cells_domain_found, count - 3));
    give(r, cells_member_mark, marks);
    FAILS(launch(r, "find"), AETH_ERROR_OVERFLOW, "overflowed 'found'");
    CHECK(aeth_count(r->instance, cells_domain_found) == count - 3);
    CHECK(aeth_needed_capacity(r->instance, cells_domain_found) == count);
    EXPECT(r, cells_member_place, places);

    int64_t checksum = 0;
    for (int64_t k = 0; k < 4 * HEIGHT; k++) {
        const int64_t x = k % 4 < 2 ? k % 4 - 2 : WIDTH + k % 2, code = 100 * x + k / 4;
        checksum += code * code;
    }
    OK(aeth_reserve(r->instance, cells_domain_rim, 4 * HEIGHT));
    OK(launch(r, "list_rim"));
    OK(launch(r, "add_rim"));
    EXPECT(r, cells_member_checksum, &checksum);
}

static void particles_read_and_deposit_anywhere(const rig *r)
{
    enum { WIDTH = 13, HEIGHT = 5, DOTS = 300 };
    const int64_t shape[3] = {WIDTH, HEIGHT, 1};
    int64_t heights[HEIGHT + 2][WIDTH] = {{}}, slopes[HEIGHT][WIDTH], places[DOTS][2], seen[DOTS];
    __extension__ __int128 thirds[HEIGHT + 2][WIDTH] = {{}}; /* in units of 2^-60, which is exact */
    double charges[HEIGHT + 2][WIDTH][3] = {{{}}};
    for (EACH_CELL(origin, shape))
        heights[y + 1][x] = x * y;
    for (int64_t i = 0; i < DOTS; i++)
        memcpy(places[i], (int64_t[]){(int64_t)(40 * noise(i)), i % (HEIGHT + 2) - 1}, sizeof *places);
    OK(aeth_resize_grid(r->instance, cells_domain_lattice, shape));
    OK(aeth_resize(r->instance, cells_domain_dots, DOTS));
    give(r, cells_member_height, heights[1]);
    give(r, cells_member_at, places);

    for (int step = 0; step < 2; step++) {
        OK(launch(r, "raise"));
        OK(launch(r, "fence"));
        OK(launch(r, step ? "visit" : "survey"));
        OK(launch(r, step ? "survey" : "visit"));
        for (EACH_CELL(origin, shape))
            heights[y + 1][x]++;
        for (int64_t x = 0; x < WIDTH; x++)
            heights[0][x] = heights[HEIGHT + 1][x] = heights[3][(x + 5) % WIDTH];
        for (EACH_CELL(origin, shape))
            slopes[y][x] = heights[y + 2][wrap(x + 1, WIDTH)] - heights[1][0];
        for (int64_t i = 0; i < DOTS; i++) {
            const int64_t x = wrap(places[i][0], WIDTH), y = places[i][1] + 1;
            seen[i] = heights[y][x];
            thirds[y][x] += __extension__(__int128) ldexp((double)i / 3, 60);
            charges[y][x][0] += 1;
            charges[y][x][1] = ldexp((double)thirds[y][x], -60);
            charges[y][x][2] += (double)seen[i];
        }
        EXPECT(r, cells_member_seen, seen);
        EXPECT(r, cells_member_slope, slopes);
        EXPECT(r, cells_member_charge, charges[1]);
    }
    aeth_view view;
    OK(aeth_open(r->instance, cells_member_charge, AETH_HOST_READ, &view));
    for (EACH_CELL(view.low, view.high))
        CHECK(AETH_CELL(double, view, x, y, 0, 0) == charges[y + 1][x][0]);
    OK(aeth_close(&view));

    places[200][1] = HEIGHT + 1;
    give(r, cells_member_at, places);
    const aeth_status status = launch(r, "visit");
    FAILS(status ? status : aeth_synchronize(r->instance), AETH_ERROR_FAULT,
          "sample 200: y = 6 is outside 'lattice' (-1 to 5, with its ghosts)");
}

void run_grid_cases(aeth_context *context)
{
    static const rig_case cases[] = {
        CASE(a_periodic_stencil_has_27_points),
        CASE(a_halo_of_two_has_walls_from_a_kernel),
        CASE(walls_from_the_host_survive_swaps_and_overwrites),
        CASE(a_bound_grid_swaps_its_contents),
        CASE(one_rank_alone_may_write),
        CASE(resizing_keeps_cells_by_their_coordinates),
        CASE(a_global_sum_is_exact),
        CASE(a_fault_names_the_lowest_cell),
        CASE(a_ring_may_be_shorter_than_its_halo),
        CASE(cells_append_in_row_major_order),
        CASE(particles_read_and_deposit_anywhere),
        {},
    };
    run_rig_cases(context, &cells_module, cases);
}
