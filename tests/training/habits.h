// Players of fixed habits, drawn at random. Self-play alone would never meet a player who always
// lies, or never challenges, and so would not learn to notice one.

// Each habit is a number from 0 to 1. Those that span CARDS have one for each character.
enum { BLUFFS = 0, BLUFFS_BLOCK = 5, DOUBTS_ACTION = 10, DOUBTS_BLOCK = 15, PRIZES = 20, DRAFTS = 25,
       LIKES = 30, AT_RANDOM = 40, LAST_CARD_BLUFF, REPEATS_BLUFF, ONLOOKER, DOUBTS_LAST_COPY,
       DOUBTS_LAST_TWO, DOUBTS_OVERCLAIM, DOUBTS_SHUNNED, DOUBTS_DOOM, DOUBTS_ON_LAST_CARD, COUNTS,
       AVOIDS_BLOCKS, CAUTIOUS, AIMS, VARIES, FISHES, HABITS };

typedef struct { float of[HABITS]; } Habits;

static float any_rate(Game *g) {
    float r = roll(g);
    return r < 0.3f ? 0 : r < 0.5f ? 1 : r < 0.75f ? 0.3f * roll(g) : roll(g);
}

static Habits draw_habits(Game *g) {
    static const float usual_liking[ACTIONS] = {0.2f, 0.25f, 1, 0.7f, 0.85f, 0.55f, 0.35f, 0.25f, 0, 0.6f};
    Habits h;
    float bluffs = any_rate(g), doubts = any_rate(g), spread = roll(g) < 0.4f ? 0 : roll(g);
    if (roll(g) < 0.4f) doubts *= 0.2f;
    float blocks = roll(g) < 0.7f ? bluffs : any_rate(g), counts = any_rate(g);
    EACH(i, HABITS) h.of[i] = any_rate(g);
    EACH(c, CARDS) {
        if (roll(g) >= spread) h.of[BLUFFS + c] = bluffs;
        if (roll(g) >= spread) h.of[BLUFFS_BLOCK + c] = blocks;
        if (roll(g) >= spread / 2) h.of[DOUBTS_ACTION + c] = doubts;
        if (roll(g) >= spread / 2) h.of[DOUBTS_BLOCK + c] = doubts;
        h.of[PRIZES + c] = (1 - spread) * (1 - 0.2f * c) + spread * roll(g);
        h.of[DRAFTS + c] = roll(g) < 0.5f ? h.of[PRIZES + c] : roll(g);
    }
    EACH(v, ACTIONS) h.of[LIKES + v] = usual_liking[v] + (roll(g) - 0.5f) * (0.2f + 0.5f * spread);
    // Some have one plan, and play it whatever they hold.
    if (roll(g) < 0.25f) {
        int verb = roll(g) < 0.75f ? TAX : STEAL;
        h.of[LIKES + COUP] = 1.6f, h.of[LIKES + verb] = 1.3f;
        h.of[BLUFFS + CLAIM[verb]] = 1, h.of[CAUTIOUS] = 0;
        if (roll(g) < 0.5f) EACH(c, CARDS) h.of[BLUFFS_BLOCK + c] = 1;
        if (roll(g) < 0.5f) counts = 0, memset(h.of + DOUBTS_ACTION, 0, 2 * CARDS * sizeof(float));
    }
    h.of[FISHES] = roll(g) < 0.2f;
    for (int i = DOUBTS_LAST_COPY; i <= DOUBTS_DOOM; i++) h.of[i] *= counts;
    if (roll(g) < 0.5f) h.of[ONLOOKER] = h.of[DOUBTS_ON_LAST_CARD] = 1;
    h.of[COUNTS] = roll(g) < 0.75f;
    h.of[AT_RANDOM] = roll(g) < 0.08f ? 1 : roll(g) < 0.25f ? 0.25f * roll(g) : 0;
    return h;
}

// The same player, with no half measures: it always lies or never, always challenges or never.
static Habits caricature(Game *g, Habits h) {
    int lies = roll(g) < 0.5f, doubts = roll(g) < (lies ? 0.1f : g->size == 2 ? 0.7f : 0.4f);
    EACH(c, CARDS) {
        h.of[BLUFFS + c] = h.of[BLUFFS_BLOCK + c] = lies;
        h.of[DOUBTS_ACTION + c] = h.of[DOUBTS_BLOCK + c] = doubts;
    }
    for (int i = AT_RANDOM; i < HABITS; i++) h.of[i] = 0;
    h.of[ONLOOKER] = h.of[DOUBTS_ON_LAST_CARD] = 1, h.of[COUNTS] = !lies;
    h.of[LIKES + COUP] = 1.6f;
    if (lies && roll(g) < 0.8f) h.of[LIKES + TAX] = 1.4f;
    return h;
}

static void mutate(Game *g, Habits *h) {
    Habits other = draw_habits(g);
    EACH(i, HABITS) if (roll(g) < 0.06f) h->of[i] = other.of[i];
}

#define DOES(habit) (roll(g) < h->of[habit])

static int will_claim(Game *g, Habits *h, int card, int habit) {
    Player *p = &g->players[g->asked];
    if (p->hand[card]) return 1;
    if (h->of[COUNTS] && unseen(g, p, card) <= 0) return 0;
    if (has_claimed(p, card) && DOES(REPEATS_BLUFF)) return 1;
    if ((p->influence == 1 || g->dead[card] == g->copies - 1) && DOES(CAUTIOUS)) return 0;
    return DOES(habit + card);
}

static int seems_to_block(Game *g, int seat, int verb) {
    EACH(c, CARDS) if (BLOCKERS[verb] >> c & 1 && has_claimed(&g->players[seat], c)) return 1;
    return 0;
}

static Move habitual_action(Game *g, Habits *h, int wild) {
    int me = g->asked, foes = opponents(g, me), avoids = !wild && DOES(AVOIDS_BLOCKS);
    Player *p = &g->players[me];
    Move best = {INCOME, NONE, NONE, NONE};
    float most = -9;
    EACH(v, ACTIONS) {
        if (COST[v] > p->coins || (p->coins >= 10 && v != COUP)) continue;
        if ((v == EXAMINE && !g->inquisitor) || (v >= CONVERT && !g->reformation)) continue;
        float liking = wild ? roll(g) : h->of[LIKES + v] + 0.3f * h->of[VARIES] * roll(g);
        if (v == EXCHANGE && h->of[FISHES] && !p->hand[DUKE] && p->coins < 7) liking += 1.5f;
        if (liking < most) continue;
        if (!wild && v == EMBEZZLE && (g->reserve < 2 || p->hand[DUKE])) continue;
        if (!wild && v != EMBEZZLE && CLAIM[v] != NONE && !will_claim(g, h, CLAIM[v], BLUFFS)) continue;
        if (!wild && MOST_TRIES[v] && p->tries[v] >= 2 * MOST_TRIES[v]) continue;
        int target = v == CONVERT ? me : NONE, is_open = 1;
        if (v == COUP || v == ASSASSINATE || v == STEAL || v == EXAMINE) {
            float top = -99;
            EACH(s, g->size) if (foes >> s & 1) {
                Player *o = &g->players[s];
                if ((avoids && seems_to_block(g, s, v)) || (!wild && v == STEAL && o->coins < 2)) continue;
                float aims = wild ? 0.2f : h->of[AIMS];  // at the leader, anybody, the weak or the rich
                float rank = roll(g) + (aims > 0.15f && aims < 0.3f ? 0 : o->coins);
                if (v != STEAL) rank += o->influence * (aims <= 0.15f || aims > 0.8f ? 20 : aims > 0.65f ? -20 : 0);
                if (rank > top) top = rank, target = s;
            }
            is_open = target != NONE;
        }
        EACH(s, g->size) if (v == AID && avoids && foes >> s & 1 && seems_to_block(g, s, v)) is_open = 0;
        if (is_open) most = liking, best = (Move){v, target, NONE, NONE};
    }
    return best;
}

static int habitual_challenge(Game *g, Habits *h) {
    int me = g->asked, card = g->claim;
    Player *p = &g->players[me], *o = &g->players[g->claimant];
    int left = unseen(g, p, card), involved = g->alive == 2 || me == (g->blocks ? g->actor : g->target);
    if (denies(g)) return DOES(DOUBTS_ACTION + DUKE);
    if (left <= 0 && h->of[COUNTS]) return 1;
    if (!involved && !DOES(ONLOOKER)) return 0;
    if (p->influence == 1) {
        int is_shot = g->verb == ASSASSINATE && g->target == me && !p->hand[CONTESSA];
        int is_outrun = g->alive == 2 && o->coins + (g->blocks ? 0 : TAKES[g->verb]) >= 7;
        if ((is_shot || is_outrun) && DOES(DOUBTS_DOOM)) return 1;
        if (!DOES(DOUBTS_ON_LAST_CARD)) return 0;
    }
    return DOES((g->blocks ? DOUBTS_BLOCK : DOUBTS_ACTION) + card) || (left == 1 && DOES(DOUBTS_LAST_COPY))
        || (left == 2 && (p->hand[card] || g->dead[card]) && DOES(DOUBTS_LAST_TWO))
        || (overclaims(o) && DOES(DOUBTS_OVERCLAIM)) || (o->shunned[card] && DOES(DOUBTS_SHUNNED));
}

// The best or, with a `sign` of -1, the worst of the cards. It is taken out of them.
static int take_card(Game *g, float *worth, int *cards, int sign, int wild) {
    int best = NONE;
    float most = -9;
    EACH(c, CARDS) if (cards[c]) {
        float value = wild ? roll(g) : sign * worth[c];
        if (value > most) most = value, best = c;
    }
    cards[best]--;
    return best;
}

static Move habitual_move(Game *g, Habits *h) {
    Player *p = &g->players[g->asked];
    int wild = DOES(AT_RANDOM), cards[CARDS], first;
    Move pass = {PASS, NONE, NONE, NONE};
    memcpy(cards, p->hand, sizeof cards);
    switch (g->step) {
    case ACTING: return habitual_action(g, h, wild);
    case CHALLENGING:
        return (wild ? roll(g) < 0.5f : habitual_challenge(g, h)) ? (Move){CHALLENGE, NONE, NONE, NONE} : pass;
    case BLOCKING:
        first = one_of(g, BLOCKERS[g->verb]);
        EACH(c, CARDS) if (!wild && BLOCKERS[g->verb] >> c & 1 && has_claimed(p, c)) first = c;
        EACH(c, CARDS) if (!wild && BLOCKERS[g->verb] >> c & 1 && p->hand[c]) first = c;
        int is_last = g->verb == ASSASSINATE && p->influence == 1;
        int blocks = wild ? roll(g) < 0.55f : will_claim(g, h, first, BLUFFS_BLOCK) || (is_last && DOES(LAST_CARD_BLUFF));
        return blocks ? (Move){BLOCK, NONE, first, NONE} : pass;
    case ANSWERING:
        if (is_true(g) && !wild) return proof(g);
        // fall through
    case LOSING: return (Move){REVEAL, NONE, take_card(g, h->of + PRIZES, cards, -1, wild), NONE};
    case SHOWING: return (Move){SHOW, NONE, take_card(g, h->of + PRIZES, cards, -1, wild), NONE};
    case DRAFTING:
        EACH(c, CARDS) cards[c] = !p->hand[c];
        return (Move){KEEP, NONE, take_card(g, h->of + DRAFTS, cards, 1, wild || roll(g) < h->of[VARIES] / 3), NONE};
    case KEEPING:
        first = take_card(g, h->of + PRIZES, cards, 1, wild);
        if (p->influence == 1) return (Move){KEEP, NONE, first, NONE};
        if (cards[first] < 3 - g->inquisitor) cards[first] = 0;  // no pair, if there is a choice
        return (Move){KEEP, NONE, first, take_card(g, h->of + PRIZES, cards, 1, wild)};
    }
    return (Move){h->of[PRIZES + p->shown] > 0.5f ? DISCARD : RETURN, NONE, NONE, NONE};
}
