/* The baseline: n queens row by row, with a mask for the columns and one for each diagonal.
 *
 * Standard input holds n and then n x n of 1 (free) and 0 (a hole). The argument says what to count:
 *   mirror  one colour on a board without holes, searching half of the first row
 *   holes   one colour
 *   twice   two colours, of which each attacks only its own
 *   pawn    n + 1 queens and a pawn that shields them, with one pawn from each orbit of the square
 *   rooks   n rooks instead, with a table of the ways to fill each set of columns; n is at most 20
 */
#include <stdio.h>
#include <string.h>

enum { LARGEST = 31, MOST_ROOKS = 20 };
typedef unsigned long long Count;

static int n;
static unsigned everywhere, free_cells[LARGEST];

static Count count_open(unsigned taken, unsigned falling, unsigned rising) {
    if (taken == everywhere) return 1;
    Count ways = 0;
    for (unsigned rest = everywhere & ~(taken | falling | rising); rest; rest &= rest - 1) {
        unsigned queen = rest & -rest;
        ways += count_open(taken | queen, (falling | queen) << 1, (rising | queen) >> 1);
    }
    return ways;
}

static Count count_mirrored(void) {
    Count ways = 0;
    for (int col = 0; 2 * col < n; col++) {
        unsigned queen = 1u << col;
        ways += (2 * col + 1 == n ? 1 : 2) * count_open(queen, queen << 1, queen >> 1);
    }
    return ways;
}

static Count count_holes(int row, unsigned taken, unsigned falling, unsigned rising) {
    if (row == n) return 1;
    Count ways = 0;
    for (unsigned rest = free_cells[row] & ~(taken | falling | rising); rest; rest &= rest - 1) {
        unsigned queen = rest & -rest;
        ways += count_holes(row + 1, taken | queen, (falling | queen) << 1, (rising | queen) >> 1);
    }
    return ways;
}

/* The first colour's queens become holes for the second. */
static Count count_twice(int row, unsigned taken, unsigned falling, unsigned rising) {
    if (row == n) return count_holes(0, 0, 0, 0);
    Count ways = 0;
    for (unsigned rest = free_cells[row] & ~(taken | falling | rising); rest; rest &= rest - 1) {
        unsigned queen = rest & -rest;
        free_cells[row] ^= queen;
        ways += count_twice(row + 1, taken | queen, (falling | queen) << 1, (rising | queen) >> 1);
        free_cells[row] ^= queen;
    }
    return ways;
}

static int pawn_row;
static unsigned pawn;

/* The pawn's row has a queen on each side of it, and its column one above and one below. */
static Count count_around(int row, unsigned taken, unsigned falling, unsigned rising) {
    unsigned open = everywhere & ~(taken | falling | rising);
    Count ways = 0;
    if (row < pawn_row) {
        for (unsigned rest = open; rest; rest &= rest - 1) {
            unsigned queen = rest & -rest;
            ways += count_around(row + 1, taken | queen, (falling | queen) << 1, (rising | queen) >> 1);
        }
        return ways;
    }
    if (!(taken & pawn)) return 0;
    taken ^= pawn, falling &= ~pawn, rising &= ~pawn;
    for (unsigned low = open & (pawn - 1); low; low &= low - 1) {
        for (unsigned high = open & -pawn; high; high &= high - 1) {
            unsigned both = (low & -low) | (high & -high);
            ways += count_open(taken | both, (falling | both) << 1, (rising | both) >> 1);
        }
    }
    return ways;
}

static Count count_with_pawn(void) {
    Count ways = 0;
    for (pawn_row = 1; 2 * pawn_row < n; pawn_row++) {
        for (int col = pawn_row; 2 * col < n; col++) {
            int images = (2 * pawn_row + 1 == n ? 1 : 2) * (2 * col + 1 == n ? 1 : 2);
            pawn = 1u << col;
            ways += images * (col == pawn_row ? 1 : 2) * count_around(0, 0, 0, 0);
        }
    }
    return ways;
}

static Count count_rooks(void) {
    static Count ways[1 << MOST_ROOKS] = {1};
    for (unsigned taken = 1; taken <= everywhere; taken++) {
        int row = __builtin_popcount(taken) - 1;
        for (unsigned rest = taken & free_cells[row]; rest; rest &= rest - 1) {
            ways[taken] += ways[taken ^ (rest & -rest)];
        }
    }
    return ways[everywhere];
}

static int read_board(void) {
    if (scanf("%d", &n) != 1 || n < 1 || n > LARGEST) return 0;
    everywhere = (1u << n) - 1;
    for (int cell = 0; cell < n * n; cell++) {
        unsigned is_free;
        if (scanf("%u", &is_free) != 1 || is_free > 1) return 0;
        free_cells[cell / n] |= is_free << cell % n;
    }
    return 1;
}

int main(int argc, char **argv) {
    const char *mode = argc == 2 && read_board() ? argv[1] : "";
    if (!strcmp(mode, "mirror")) {
        printf("%llu\n", count_mirrored());
    } else if (!strcmp(mode, "holes")) {
        printf("%llu\n", count_holes(0, 0, 0, 0));
    } else if (!strcmp(mode, "twice")) {
        printf("%llu\n", count_twice(0, 0, 0, 0));
    } else if (!strcmp(mode, "pawn")) {
        printf("%llu\n", count_with_pawn());
    } else if (!strcmp(mode, "rooks") && n <= MOST_ROOKS) {
        printf("%llu\n", count_rooks());
    } else {
        fputs("usage: bitmask mirror|holes|twice|pawn|rooks < BOARD\n", stderr);
        return 2;
    }
    return 0;
}
