/* The Argus world in plain C, as the peer that compiled code is measured against.
 *
 * The benchmark appends a translation of each walk. Commands are checked and counted, but there is
 * no step limit and no watch for endless loops. Walls are found by comparing coordinates, or with
 * -DTABLE in a byte for each cell; the benchmark reports whichever is faster. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NORTH, EAST, SOUTH, WEST };
static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};

static int width, height, x, y, heading, bone_x, bone_y;
static bool held, door_open;
static long long actions;

static inline bool in_house(int x, int y) { return y == 2 && (x == 2 || x == 3); }
static inline bool door_at(int x, int y, int side) {
    return y == 2 && ((x == 1 && side == EAST) || (x == 2 && side == WEST));
}
static inline bool open_at(int x, int y, int side) {
    int to_x = x + DX[side], to_y = y + DY[side];
    if ((unsigned)(to_x - 1) >= (unsigned)width || (unsigned)(to_y - 1) >= (unsigned)height) return false;
    return y > 3 || in_house(x, y) == in_house(to_x, to_y) || (door_open && door_at(x, y, side));
}

#ifdef TABLE
static unsigned char open_sides[4097][4097 + 64];
static void survey(int columns, int rows) {
    for (int y = 1; y <= rows; y++)
        for (int x = 1; x <= columns; x++) {
            int sides = 0;
            for (int side = 0; side < 4; side++) sides |= open_at(x, y, side) << side;
            open_sides[y][x] = sides;
        }
}
static inline bool isClear(void) { return open_sides[y][x] >> heading & 1; }
#else
static void survey(int columns, int rows) {}
static inline bool isClear(void) { return open_at(x, y, heading); }
#endif

static inline bool atDoor(void) { return door_at(x, y, heading); }
static inline bool isInside(void) { return in_house(x, y); }
static inline bool hasBone(void) { return held; }
static inline bool atBone(void) { return held || (x == bone_x && y == bone_y); }
static inline bool atY1(void) { return y == 1; }
static inline bool facingNorth(void) { return heading == NORTH; }
static inline bool facingEast(void) { return heading == EAST; }
static inline bool facingSouth(void) { return heading == SOUTH; }

static inline void need(bool legal) { if (!legal) exit(1); actions++; }
static inline void turn(void) { need(true); heading = (heading + 1) & 3; }
static inline void forward(void) { need(isClear()); x += DX[heading]; y += DY[heading]; }
static inline void pickup(void) { need(atBone() && !held); held = true; }
static inline void drop(void) { need(held); held = false; bone_x = x; bone_y = y; }

static void argus_main(void);

/* Takes the side of the world, x, y, the heading, and the bone's x and y, which are 0 if it is held.
 * Prints the actions, the last cell, and the nanoseconds that the walk took. */
int main(int argc, char **argv) {
    width = height = atoi(argv[1]);
    x = atoi(argv[2]), y = atoi(argv[3]), heading = atoi(argv[4]);
    bone_x = atoi(argv[5]), bone_y = atoi(argv[6]), held = bone_x == 0;
    survey(width, height);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    argus_main();
    clock_gettime(CLOCK_MONOTONIC, &end);
    long long nanoseconds = (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec;
    printf("%lld %d,%d %lld\n", actions, x, y, nanoseconds);
}
