// The network's first layer. Three features in four are zero, which numpy cannot make use of.

enum { WIDTH = 160, LANES = 16, VECTORS = WIDTH / LANES };
typedef float Vector __attribute__((vector_size(4 * LANES), aligned(4)));

static int list_nonzero(int8_t *features, int *places) {
    int count = 0;
    EACH(i, FEATURES) places[count] = i, count += features[i] != 0;
    return count;
}

void first_forward(int rows, int8_t *features, Vector *weights, Vector *biases, Vector *sums) {
    for (int places[FEATURES]; rows--; features += FEATURES, sums += VECTORS) {
        Vector sum[VECTORS];
        EACH(v, VECTORS) sum[v] = biases[v];
        for (int n = list_nonzero(features, places); n--;) {
            float value = features[places[n]] * (1.0f / ON);
            EACH(v, VECTORS) sum[v] += value * weights[places[n] * VECTORS + v];
        }
        EACH(v, VECTORS) sums[v] = sum[v];
    }
}

void first_backward(int rows, int8_t *features, Vector *slopes, Vector *gradient) {
    for (int places[FEATURES]; rows--; features += FEATURES, slopes += VECTORS) {
        Vector slope[VECTORS];
        EACH(v, VECTORS) slope[v] = slopes[v];
        for (int n = list_nonzero(features, places); n--;) {
            float value = features[places[n]] * (1.0f / ON);
            EACH(v, VECTORS) gradient[places[n] * VECTORS + v] += value * slope[v];
        }
    }
}
