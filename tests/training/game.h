// The rules once more, with the tallies of `coup_engine.bots.tally` and `reputation`. Training
// needs a hundred times the engine's speed. A test holds all this to the engine, move for move.

#include <stdint.h>
#include <string.h>

enum { DUKE, ASSASSIN, CAPTAIN, CONTESSA, FIFTH, CARDS };
// In the order of `Verb`.
enum { INCOME, AID, COUP, TAX, ASSASSINATE, STEAL, EXCHANGE, EXAMINE, CONVERT, EMBEZZLE,
       CHALLENGE, BLOCK, PASS, REVEAL, PROVE, KEEP, SHOW, RETURN, DISCARD };
// Questions in the order of `features.QUESTIONS`, and then the steps that need no answer.
enum { ACTING, CHALLENGING, BLOCKING, ANSWERING, LOSING, KEEPING, DRAFTING, SHOWING, JUDGING,
       OPEN_BLOCKS, EFFECT, END_TURN, OVER };
// The traits of a reputation.
enum { LIES_TO_ACT = 0, LIES_TO_BLOCK = 5, CHALLENGES = 10, LIES = 15, DOUBTS, PICKS, TRAITS = 22 };
enum { NONE = -1, SEATS = 10, ACTIONS = 10, MOST_TURNS = 150, MOST_CASES = 40 };
// What a line of the trace holds.
enum { DEALT, DREW, MOVED, OBSERVED };

static const int CLAIM[ACTIONS] = {NONE, NONE, NONE, DUKE, ASSASSIN, CAPTAIN, FIFTH, FIFTH, NONE, DUKE};
static const int COST[ACTIONS] = {[COUP] = 7, [ASSASSINATE] = 3, [CONVERT] = 1};
static const int TAKES[ACTIONS] = {[INCOME] = 1, [AID] = 2, [TAX] = 3, [STEAL] = 2};
static const int BLOCKERS[ACTIONS] = {
    [AID] = 1 << DUKE, [ASSASSINATE] = 1 << CONTESSA, [STEAL] = 1 << CAPTAIN | 1 << FIFTH};

#define EACH(i, count) for (int i = 0; i < (count); i++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef struct { int verb, target, card, second; } Move;
typedef struct { int games, yes[TRAITS], cases[TRAITS]; } Reputation;

typedef struct {
    int hand[CARDS], influence, coins, side, first_dead, dealt, picked, shown;
    int claimed[CARDS], blocked[CARDS], shunned[CARDS], turns, exchanged, redrew, examined;
    int last, lies, truths, challenges, passes;
    int returned[CARDS], seen[SEATS];
    int tries[ACTIONS], stopped[SEATS][ACTIONS];  // for the moves that `sensible_moves` bars
    Reputation conduct;                           // in this game alone
} Player;

typedef struct {
    uint64_t random;
    int size, inquisitor, reformation, draft, short_start, copies;
    int court[CARDS], dead[CARDS], reserve, alive, turn, actor, verb, target;
    int step, after_loss, waiting, asked, claimant, claim, blocks, challenger;
    Player players[SEATS];
} Game;

static int *trace;  // if set, all that happens is written here: six numbers a line

static void note(int kind, int seat, Move move) {
    if (!trace) return;
    int line[6] = {kind, seat, move.verb, move.target, move.card, move.second};
    memcpy(trace + 1 + 6 * trace[0]++, line, sizeof line);
}

static float roll(Game *g) {  // SplitMix64
    uint64_t z = g->random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return ((z ^ z >> 31) >> 40) / 16777216.0f;
}

static int below(Game *g, int count) { return (double)roll(g) * count; }

static int one_of(Game *g, int set) {
    for (int skip = below(g, __builtin_popcount(set)); skip; skip--) set &= set - 1;
    return __builtin_ctz(set);
}

static int others(Game *g, int seat) {
    int set = 0;
    EACH(s, g->size) set |= (s != seat && g->players[s].influence) << s;
    return set;
}

static int opponents(Game *g, int seat) {
    int foes = 0;
    EACH(s, g->size) foes |= (g->players[s].side != g->players[seat].side) << s;
    return foes & others(g, seat) ? foes & others(g, seat) : others(g, seat);
}

static int unseen(Game *g, Player *p, int card) {
    return g->copies - (p->picked != NONE && p->picked != card) - g->dead[card] - p->hand[card];
}

static int denies(Game *g) { return g->verb == EMBEZZLE; }
static int is_true(Game *g) { return (g->players[g->claimant].hand[g->claim] > 0) != denies(g); }
static int has_claimed(Player *p, int card) { return p->claimed[card] || p->blocked[card]; }

static int overclaims(Player *p) {
    int count = 0;
    EACH(c, CARDS) count += has_claimed(p, c);
    return count > p->influence;
}

static void record(Player *p, int trait, int yes) {
    p->conduct.yes[trait] += yes;
    p->conduct.cases[trait]++;
}

static void add_conduct(Reputation *known, Reputation *conduct) {
    known->games++;
    EACH(t, TRAITS) {
        known->yes[t] += conduct->yes[t];
        known->cases[t] += conduct->cases[t];
        if (known->cases[t] > MOST_CASES) known->yes[t] /= 2, known->cases[t] /= 2;
    }
}

static int draw(Game *g, Player *p) {
    int total = 0, card = 0;
    EACH(c, CARDS) total += g->court[c];
    for (int place = below(g, total); place >= g->court[card]; card++) place -= g->court[card];
    g->court[card]--, p->hand[card]++;
    note(DREW, 0, (Move){.card = card});
    return card;
}

static void forget_card(Game *g, int seat, int card) {
    Player *p = &g->players[seat];
    p->claimed[card] = p->blocked[card] = 0;
    EACH(s, g->size) {
        if (g->players[s].seen[seat] == card) g->players[s].seen[seat] = NONE;
        EACH(v, ACTIONS) if (BLOCKERS[v] >> card & 1) g->players[s].stopped[seat][v] = 0;
    }
}

static void forget_hand(Game *g, int seat, int whole) {
    Player *p = &g->players[seat];
    EACH(c, CARDS) {
        p->shunned[c] = 0;
        if (whole) forget_card(g, seat, c);
        EACH(s, g->size) if (s != seat) g->players[s].returned[c] = 0;
    }
    p->turns = p->exchanged = p->examined = 0;
    p->redrew = 1;
}

static void ask(Game *g, int question, int seats) {
    g->step = question, g->waiting = seats;
    g->asked = one_of(g, seats);
}

static void ask_loss(Game *g, int seat, int after) {
    g->after_loss = after;
    ask(g, LOSING, 1 << seat);
}

static void take_effect(Game *g) {
    Player *actor = &g->players[g->actor], *target = &g->players[g->target == NONE ? 0 : g->target];
    g->step = END_TURN;
    if (g->verb == EXCHANGE) {
        EACH(n, 2 - g->inquisitor) draw(g, actor);
        ask(g, KEEPING, 1 << g->actor);
    } else if (g->verb == EMBEZZLE) {
        actor->coins += g->reserve, g->reserve = 0;
    } else if (g->target == NONE) {
        actor->coins += TAKES[g->verb];
    } else if (g->verb == STEAL) {
        int coins = MIN(2, target->coins);
        target->coins -= coins, actor->coins += coins;
    } else if (g->verb == CONVERT) {
        g->reserve += 1 + (target != actor), target->side ^= 1;
    } else if (target->influence) {
        if (g->verb == EXAMINE) ask(g, SHOWING, 1 << g->target);
        else ask_loss(g, g->target, END_TURN);
    }
}

// Take steps until somebody is asked something, or the game is over.
static void settle(Game *g) {
    while (g->step >= OPEN_BLOCKS && g->step != OVER) {
        if (g->alive == 1 || g->turn > MOST_TURNS) {
            g->step = OVER;
        } else if (g->step == OPEN_BLOCKS) {
            int seats = g->target == NONE ? opponents(g, g->actor) : others(g, g->actor) & 1 << g->target;
            if (BLOCKERS[g->verb] && seats) ask(g, BLOCKING, seats);
            else g->step = EFFECT;
        } else if (g->step == EFFECT) {
            take_effect(g);
        } else {
            do g->actor = (g->actor + 1) % g->size; while (!g->players[g->actor].influence);
            g->turn++, g->verb = g->target = NONE, g->blocks = 0;
            ask(g, ACTING, 1 << g->actor);
        }
    }
}

static void deal(Game *g) {
    int drafts = g->draft && g->size == 2;
    g->copies = g->size <= 6 ? 3 : g->size <= 8 ? 4 : 5;
    EACH(c, CARDS) g->court[c] = drafts ? 1 : g->copies, g->dead[c] = 0;
    g->reserve = g->turn = g->blocks = 0, g->alive = g->size;
    g->verb = g->target = NONE, g->actor = g->size - 1;
    EACH(s, g->size) {
        Player *p = &g->players[s];
        *p = (Player){.influence = 2, .coins = 2 - (!s && g->short_start && g->size == 2)};
        p->side = g->reformation && s % 2;
        p->first_dead = p->dealt = p->picked = p->shown = p->last = NONE;
        EACH(o, SEATS) p->seen[o] = NONE;
        if (drafts) p->dealt = draw(g, p);
        else draw(g, p), draw(g, p);
    }
    if (drafts) ask(g, DRAFTING, 3);
    else g->step = END_TURN, settle(g);
}

static void make_claim(Game *g, int seat, int card, int blocks) {
    Player *p = &g->players[seat];
    g->claimant = seat, g->claim = card, g->blocks = blocks;
    if (!denies(g)) {
        (blocks ? p->blocked : p->claimed)[card]++;
        record(p, (blocks ? LIES_TO_BLOCK : LIES_TO_ACT) + card, !p->hand[card]);
    }
    record(p, LIES, !is_true(g));
    ask(g, CHALLENGING, others(g, seat));
}

static int uphold(Game *g) {
    if (g->blocks) g->players[g->actor].stopped[g->claimant][g->verb]++;
    return g->blocks ? END_TURN : OPEN_BLOCKS;
}

static void act(Game *g, Player *p, Move move) {
    int verb = g->verb = p->last = move.verb;
    g->target = move.target;
    p->turns++, p->tries[verb]++;
    p->shunned[DUKE] += verb == INCOME || verb == AID || verb == EMBEZZLE;
    p->shunned[ASSASSIN] += p->coins >= 3 && verb != COUP && verb != ASSASSINATE;
    p->coins -= COST[verb] + (verb == CONVERT && move.target != g->actor);
    if (CLAIM[verb] == NONE) g->step = OPEN_BLOCKS;
    else make_claim(g, g->actor, CLAIM[verb], 0);
}

static void lose(Game *g, int seat, int card) {
    Player *p = &g->players[seat];
    p->hand[card]--, g->dead[card]++;
    if (--p->influence) p->first_dead = card;
    else g->alive--;
    forget_card(g, seat, card);
    EACH(s, g->size) memset(g->players[s].tries, 0, sizeof p->tries);
}

static void answer_challenge(Game *g, int seat, Move move) {
    Player *p = &g->players[seat];
    if (denies(g) ? move.verb == PROVE : move.card == g->claim) {
        int count = 1 + (move.second != NONE), cards[2] = {move.card, move.second};
        EACH(n, count) p->hand[cards[n]]--, g->court[cards[n]]++, forget_card(g, seat, cards[n]);
        EACH(n, count) draw(g, p);
        forget_hand(g, seat, count == p->influence);
        p->truths++;
        ask_loss(g, g->challenger, uphold(g));
        return;
    }
    p->lies++;
    forget_card(g, seat, g->claim);
    (denies(g) ? p->claimed : p->shunned)[g->claim] += 3;
    if (!g->blocks) p->coins += COST[g->verb];
    lose(g, seat, move.card);
    g->step = g->blocks ? EFFECT : END_TURN;
    g->blocks = 0;
}

static void keep(Game *g, int seat, Move move) {
    Player *p = &g->players[seat];
    EACH(c, CARDS) {
        int kept = (move.card == c) + (move.second == c);
        g->court[c] += p->returned[c] = p->hand[c] - kept;
        p->hand[c] = kept;
    }
    forget_hand(g, seat, 1);
    p->exchanged = 1;
}

static void judge(Game *g, int discards) {
    Player *holder = &g->players[g->target];
    holder->examined = 1;
    if (!discards) return;
    EACH(c, CARDS) holder->returned[c] = c == holder->shown;
    holder->hand[holder->shown]--, g->court[holder->shown]++;
    draw(g, holder);
    forget_hand(g, g->target, 1);
}

// The seat that is `asked` makes a move.
static void play(Game *g, Move move) {
    int seat = g->asked, question = g->step, rest = g->waiting & ~(1 << seat);
    Player *p = &g->players[seat];
    note(MOVED, seat, move);
    g->step = END_TURN;
    switch (question) {
    case ACTING: act(g, p, move); break;
    case CHALLENGING:
        record(p, CHALLENGES + g->claim, move.verb == CHALLENGE);
        record(p, DOUBTS, move.verb == CHALLENGE);
        if (move.verb == CHALLENGE) {
            p->challenges++, g->challenger = seat;
            ask(g, ANSWERING, 1 << g->claimant);
        } else if (p->passes++, rest) ask(g, CHALLENGING, rest);
        else g->step = uphold(g);
        break;
    case BLOCKING:
        if (move.verb == BLOCK) {
            make_claim(g, seat, move.card, 1);
            break;
        }
        EACH(c, CARDS) p->shunned[c] += BLOCKERS[g->verb] >> c & 1;
        if (rest) ask(g, BLOCKING, rest);
        else g->step = EFFECT;
        break;
    case ANSWERING: answer_challenge(g, seat, move); break;
    case LOSING: lose(g, seat, move.card), g->step = g->after_loss; break;
    case KEEPING: keep(g, seat, move); break;
    case DRAFTING:
        p->hand[p->picked = move.card]++;
        EACH(c, CARDS) record(p, PICKS + c, c == move.card);
        if (rest) ask(g, DRAFTING, rest);
        break;
    case SHOWING:
        p->shown = g->players[g->actor].shown = g->players[g->actor].seen[seat] = move.card;
        ask(g, JUDGING, 1 << g->actor);
        break;
    case JUDGING: judge(g, move.verb == DISCARD);
    }
    settle(g);
}

// The move that proves the challenged claim, which must be true.
static Move proof(Game *g) {
    if (!denies(g)) return (Move){REVEAL, NONE, g->claim, NONE};
    Move move = {PROVE, NONE, NONE, NONE};
    EACH(c, CARDS) EACH(n, g->players[g->asked].hand[c]) *(move.card == NONE ? &move.card : &move.second) = c;
    return move;
}
