// What the network is given and may choose: `coup_engine.bots.features`, which a test holds it to.

enum { ON = 16, SLOTS = 3, FEATURES = 379, CHOICES = 65, HIDDEN_CARDS = (SLOTS + 1) * CARDS };
// Where each kind of move begins among the outputs.
enum { AIMED = 10, TO_CHALLENGE = 25, TO_BELIEVE, TO_ALLOW, TO_BLOCK, TO_REVEAL = 33, TO_SHOW = 38,
       TO_RETURN = 43, TO_DISCARD, TO_KEEP, TO_PICK = 50, TO_KEEP_TWO = 55 };

static const int AIMED_VERBS[5] = {COUP, ASSASSINATE, STEAL, EXAMINE, CONVERT};
static const int MOST_TRIES[ACTIONS] = {
    [EXCHANGE] = 2, [EXAMINE] = 2, [CONVERT] = 2, [ASSASSINATE] = 4, [AID] = 8, [STEAL] = 8};

// The other seats that the network sees: whom the question is about, and then the strongest foes.
static int fill_slots(Game *g, int *slots) {
    int me = g->asked, rest = others(g, me), foes = opponents(g, me), count = 0;
    int focus = g->step == CHALLENGING ? g->claimant : g->actor == me ? g->target : g->actor;
    for (; rest && count < SLOTS; rest &= ~(1 << slots[count++])) {
        int most = -1;
        for (int gap = 1; gap < g->size; gap++) {
            int s = (me + gap) % g->size;
            Player *p = &g->players[s];
            int rank = 1000 * (s == focus) + 100 * (foes >> s & 1) + 6 * p->influence + p->coins;
            if (rest >> s & 1 && rank > most) most = rank, slots[count] = s;
        }
    }
    return count;
}

#define PUT(value) (*out++ = (value))
#define FLAG(value) PUT((value) ? ON : 0)
#define COUNT(value) PUT(ON - (ON >> MIN(value, 5)))
#define ONE_OF(value, count) EACH(i, count) FLAG((value) == i)
#define STEPS(value, count) EACH(i, count) FLAG((value) > i)

static int8_t *put_player(Game *g, int seat, int card, int8_t *out) {
    Player *p = &g->players[seat];
    ONE_OF(p->influence - 1, 2);
    EACH(i, 10) PUT(p->coins > i ? ON / 2 : 0);
    ONE_OF(p->first_dead, CARDS);
    ONE_OF(card, CARDS);
    EACH(c, CARDS) COUNT(p->claimed[c]);
    EACH(c, CARDS) COUNT(p->blocked[c]);
    EACH(c, CARDS) COUNT(p->shunned[c]);
    ONE_OF(p->last, 7);
    COUNT(p->turns), COUNT(p->lies), COUNT(p->truths), COUNT(p->challenges);
    PUT(MIN(2 * p->passes, ON)), PUT(ON * p->challenges / (p->challenges + p->passes + 1));
    FLAG(p->exchanged), FLAG(p->redrew), FLAG(p->examined), FLAG(overclaims(p));
    FLAG(g->turn && seat == g->actor), FLAG(seat == g->target);
    return out;
}

static void observe(Game *g, Reputation *known, int8_t *out) {
    int me = g->asked, slots[SLOTS], count = fill_slots(g, slots), rest = others(g, me);
    int claim = g->step == CHALLENGING || g->step == ANSWERING ? g->claim : NONE;
    Player *p = &g->players[me];
    memset(out, 0, FEATURES);
    ONE_OF(g->step, 9);
    ONE_OF(g->verb, ACTIONS);
    ONE_OF(claim, CARDS);
    FLAG(claim != NONE && g->blocks), FLAG(claim != NONE && p->hand[claim]);
    ONE_OF(claim == NONE ? NONE : unseen(g, p, claim) - 1, 2);
    COUNT(__builtin_popcount(g->waiting) - 1);
    FLAG(g->inquisitor), FLAG(g->reformation), FLAG(g->draft && g->size == 2);
    FLAG(g->step == DRAFTING && !me), COUNT(g->size - 2), PUT(MIN(g->turn, ON));
    STEPS(g->alive - 2, 4);
    PUT(MIN(2 * g->reserve, ON)), COUNT(__builtin_popcount(opponents(g, me)) - 1);
    ONE_OF(p->dealt, CARDS);
    ONE_OF(p->picked, CARDS);
    EACH(c, CARDS) {
        int claimants = 0;
        EACH(s, g->size) claimants += rest >> s & 1 && has_claimed(&g->players[s], c);
        STEPS(p->hand[c], 2);
        STEPS(3 - g->copies + g->dead[c], 3);
        COUNT(p->returned[c]), COUNT(claimants);
    }
    out = put_player(g, me, p->examined ? p->shown : NONE, out);
    EACH(n, count) {
        int seat = slots[n], between = 0;
        for (int s = (me + 1) % g->size; s != seat; s = (s + 1) % g->size) between += rest >> s & 1;
        out = put_player(g, seat, p->seen[seat], out);
        FLAG(!(opponents(g, me) >> seat & 1)), COUNT(between);
        Reputation blank = {0}, *r = known ? &known[seat] : &blank;
        PUT(MIN(2 * r->games, ON));
        EACH(t, TRAITS) if (t != LIES_TO_ACT + CONTESSA && t != LIES_TO_BLOCK + ASSASSIN) {
            PUT(2 * ON * (r->yes[t] + 1) / (r->cases[t] + 2) - ON);
        }
    }
}

// What only the critic is told: the hands in the slots, and the Court.
static void reveal_hidden(Game *g, int8_t *out) {
    int slots[SLOTS], count = fill_slots(g, slots);
    EACH(n, SLOTS) EACH(c, CARDS) FLAG(n < count && g->players[slots[n]].hand[c]);
    EACH(c, CARDS) COUNT(g->court[c]);
}

static int could_hold(Game *g, int seat, int card) {
    Player *p = &g->players[g->asked];
    if (p->seen[seat] != NONE && g->players[seat].influence == 1) return p->seen[seat] == card;
    return unseen(g, p, card) > p->returned[card];
}

static int may_claim(Game *g, Player *p, int card) { return p->hand[card] || unseen(g, p, card) > 0; }

static int is_sensible(Game *g, int verb, int target) {
    Player *p = &g->players[g->asked];
    int foes = opponents(g, g->asked), price = COST[verb] + (verb == CONVERT && target != g->asked);
    if (price > p->coins || (p->coins >= 10 && verb != COUP)) return 0;
    if (MOST_TRIES[verb] && p->tries[verb] >= MOST_TRIES[verb]) return 0;
    if (verb == CONVERT) return g->reformation && g->alive > 2;
    if (verb == EMBEZZLE) return g->reserve >= 2;
    if (target != NONE && !(foes >> target & 1)) return 0;
    if (CLAIM[verb] != NONE && !may_claim(g, p, CLAIM[verb])) return 0;
    if ((verb == INCOME || verb == AID) && p->hand[DUKE]) return 0;
    if (verb == INCOME) return unseen(g, p, DUKE) > 0 || !is_sensible(g, AID, NONE);
    if (verb == EXAMINE) return g->inquisitor;
    if (verb == STEAL && !g->players[target].coins) return 0;
    EACH(s, g->size) if ((target == NONE ? foes >> s & 1 : s == target) && p->stopped[s][verb] >= 2) return 0;
    return 1;
}

// The moves that the network chooses among, which are nearly those of `sensible_moves`.
static int list_choices(Game *g, Move *moves, int8_t *open) {
    int me = g->asked, slots[SLOTS], count = 0;
    Player *p = &g->players[me];
    int last_chance = g->verb == ASSASSINATE && g->target == me && !g->blocks && p->influence == 1;
    memset(open, 0, CHOICES);
#define OFFER(output, ...) (open[output] = 1, moves[output] = (Move){__VA_ARGS__}, count++)
    switch (g->step) {
    case ACTING:
        EACH(v, ACTIONS) {
            int target = v == CONVERT ? me : NONE;
            int is_aimed = v == COUP || v == ASSASSINATE || v == STEAL || v == EXAMINE;
            if (!is_aimed && is_sensible(g, v, target)) OFFER(v, v, target, NONE, NONE);
        }
        for (int n = fill_slots(g, slots); n--;) EACH(k, 5) {
            if (is_sensible(g, AIMED_VERBS[k], slots[n])) OFFER(AIMED + 5 * n + k, AIMED_VERBS[k], slots[n], NONE, NONE);
        }
        if (!count) OFFER(INCOME, INCOME, NONE, NONE, NONE);
        break;
    case CHALLENGING: {
        int holds = p->seen[g->claimant] == g->claim, lacks = !could_hold(g, g->claimant, g->claim);
        int must = (denies(g) ? holds : lacks) || (last_chance && !may_claim(g, p, CONTESSA));
        if (must || !(denies(g) ? lacks : holds)) OFFER(TO_CHALLENGE, CHALLENGE, NONE, NONE, NONE);
        if (!must) OFFER(TO_BELIEVE, PASS, NONE, NONE, NONE);
        break;
    }
    case BLOCKING:
        EACH(c, CARDS) if (BLOCKERS[g->verb] >> c & 1 && p->hand[c]) OFFER(TO_BLOCK + c, BLOCK, NONE, c, NONE);
        if (count) break;
        EACH(c, CARDS) if (BLOCKERS[g->verb] >> c & 1) {
            int has_point = g->verb != STEAL || p->coins;
            if (last_chance || (has_point && may_claim(g, p, c))) OFFER(TO_BLOCK + c, BLOCK, NONE, c, NONE);
        }
        if (!last_chance) OFFER(TO_ALLOW, PASS, NONE, NONE, NONE);
        break;
    case ANSWERING:
        if (is_true(g)) return moves[0] = proof(g), open[0] = 1;
        // fall through
    case LOSING: EACH(c, CARDS) if (p->hand[c]) OFFER(TO_REVEAL + c, REVEAL, NONE, c, NONE); break;
    case SHOWING: EACH(c, CARDS) if (p->hand[c]) OFFER(TO_SHOW + c, SHOW, NONE, c, NONE); break;
    case DRAFTING: EACH(c, CARDS) if (!p->hand[c]) OFFER(TO_PICK + c, KEEP, NONE, c, NONE); break;
    case KEEPING:
        if (p->influence == 2) EACH(b, CARDS) EACH(a, b) {
            if (p->hand[a] && p->hand[b]) OFFER(TO_KEEP_TWO + b * (b - 1) / 2 + a, KEEP, NONE, a, b);
        }
        if (!count) EACH(c, CARDS) if (p->hand[c]) OFFER(TO_KEEP + c, KEEP, NONE, c, p->influence == 2 ? c : NONE);
        break;
    case JUDGING: OFFER(TO_RETURN, RETURN, NONE, NONE, NONE), OFFER(TO_DISCARD, DISCARD, NONE, NONE, NONE);
    }
    return count;
}
