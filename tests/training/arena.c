// Many tables at once, each of which plays on until the network has a choice to make.

#include "game.h"
#include "features.h"
#include "habits.h"
#include "first_layer.h"

enum { TOUGH = 128, LONGEST_EVENING = 24 };

typedef struct {
    Game game;
    int has_habits, learners;  // the seats of the network, as a set
    int games_left, games, won, remembers, is_alike;
    Habits habits[SEATS];
    Reputation known[SEATS];
    Move choices[CHOICES];
} Table;

// It holds no pointer, so that it can be saved as bytes.
typedef struct {
    int count, tough_count[2];
    Habits tough[2][TOUGH];  // that have lately beaten the network: in duels, and at bigger tables
    Table tables[];
} Arena;

static void begin_evening(Arena *arena, Table *t) {
    Game *g = &t->game;
    int big = g->size > 2, *count = &arena->tough_count[big];
    if (t->is_alike && t->games >= 8 && t->won * g->size < t->games * (big ? 1.2f : 0.95f)) {
        arena->tough[big][(*count)++ % TOUGH] = t->habits[__builtin_ctz(~t->learners)];
    }
    g->inquisitor = roll(g) < 0.25f, g->reformation = roll(g) < 0.2f;
    g->draft = roll(g) < 0.7f, g->short_start = roll(g) < (g->draft ? 0.1f : 0.6f);
    t->games_left = 1 + below(g, LONGEST_EVENING), t->games = t->won = 0;
    t->remembers = roll(g) < 0.35f;
    t->is_alike = t->has_habits && (!big || roll(g) < 0.7f);
    t->learners = t->has_habits ? 1 : (1 << g->size) - 1;
    memset(t->known, 0, sizeof t->known);
    EACH(s, g->size) {
        t->habits[s] = s && t->is_alike ? t->habits[0] : draw_habits(g);
        if (!s && roll(g) < 0.3f) {
            t->habits[0] = caricature(g, t->habits[0]);
        } else if (!s && *count && roll(g) < 0.55f) {
            t->habits[0] = arena->tough[big][below(g, MIN(*count, TOUGH))];
            mutate(g, &t->habits[0]);
        }
        if (!t->is_alike && s > 1 && roll(g) < 0.3f) t->learners |= 1 << s;
    }
}

// Everybody moves one seat on, so that each is first in turn.
static void rotate(Table *t) {
    int last = t->game.size - 1;
    Habits habits = t->habits[0];
    Reputation known = t->known[0];
    EACH(s, last) t->habits[s] = t->habits[s + 1], t->known[s] = t->known[s + 1];
    t->habits[last] = habits, t->known[last] = known;
    t->learners = t->learners >> 1 | (t->learners & 1) << last;
}

static void begin_game(Arena *arena, Table *t) {
    Game *g = &t->game;
    if (t->games_left--) rotate(t);
    else {
        begin_evening(arena, t);
        for (int n = below(g, g->size); n; n--) rotate(t);
    }
    int rules = g->inquisitor | g->reformation << 1 | g->draft << 2 | g->short_start << 3;
    note(DEALT, g->size, (Move){rules, t->remembers ? t->games : 0, 0, 0});
    deal(g);
}

// Gives the winner of a game that ended on the way: SEATS if there was none, or NONE if none ended.
static int play_on(Arena *arena, Table *t, int8_t *open) {
    Game *g = &t->game;
    int winner = NONE;
    for (;;) {
        if (g->step == OVER) {
            int last = g->alive == 1 ? __builtin_ctz(others(g, NONE)) : SEATS;
            if (winner == NONE) winner = last;
            t->games++, t->won += t->learners >> last & 1;
            EACH(s, g->size) add_conduct(&t->known[s], &g->players[s].conduct);
            begin_game(arena, t);
        } else if (!(t->learners >> g->asked & 1)) {
            play(g, habitual_move(g, &t->habits[g->asked]));
        } else if (list_choices(g, t->choices, open) > 1) {
            return winner;
        } else {
            play(g, t->choices[(int8_t *)memchr(open, 1, CHOICES) - open]);
        }
    }
}

long arena_bytes(int count) { return sizeof(Arena) + count * sizeof(Table); }
void set_trace(int *lines) { trace = lines; }

void open_arena(Arena *arena, int count, int seed, int *sizes, int *has_habits) {
    arena->count = count;
    EACH(n, count) {
        Table *t = &arena->tables[n];
        t->game.random = ((uint64_t)seed << 32 | n) * 0xd1342543de82ef95;
        t->game.size = sizes[n], t->has_habits = has_habits[n];
        begin_game(arena, t);
    }
}

// Make each table's `chosen` move, unless it is NONE, and describe its next choice.
void step(Arena *arena, int *chosen, int8_t *features, int8_t *hidden, int8_t *open, int *facts) {
    EACH(n, arena->count) {
        Table *t = &arena->tables[n];
        Game *g = &t->game;
        if (chosen[n] != NONE) {
            note(OBSERVED, g->asked, (Move){chosen[n], 0, 0, 0});
            play(g, t->choices[chosen[n]]);
        }
        facts[3 * n] = play_on(arena, t, open + n * CHOICES);
        facts[3 * n + 1] = g->asked, facts[3 * n + 2] = g->alive;
        observe(g, t->remembers ? t->known : 0, features + n * FEATURES);
        reveal_hidden(g, hidden + n * HIDDEN_CARDS);
    }
}
