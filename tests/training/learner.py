"""The network with its gradients, in numpy: clipped policy steps, with a pull towards mixing."""

from itertools import pairwise

import numpy as np

from coup_engine.bots.features import CHOICES, FEATURES, HOLDS, ON, OUTPUTS, WINS
from tests.training.arena import HIDDEN_CARDS, call

WIDTHS = (FEATURES, 160, 128, OUTPUTS)
CRITIC_WIDTHS = (WIDTHS[-2] + HIDDEN_CARDS, 64, 1)
CLIP = 0.2
CRITIC_WEIGHT, WINS_WEIGHT, HOLDS_WEIGHT = 4.0, 0.3, 0.15
AVERAGING = 0.002  # of each step's weights, in those that are kept


def layers(widths, random):
    """Weights and biases by turns. The last layer starts small, so that play starts even."""
    made = []
    for rows, columns in pairwise(widths):
        scale = 0.02 if columns == widths[-1] else np.sqrt(2 / min(rows, 200))
        made += [np.float32(random.normal(0, scale, (rows, columns))), np.zeros(columns, "f")]
    return made


def aligned(array):
    """A copy that starts on a cache line, where C reads it twice as fast."""
    room = np.empty(array.size + 16, "f")
    copy = room[-room.ctypes.data % 64 // 4 :][: array.size].reshape(array.shape)
    copy[:] = array
    return copy


def forward(weights, inputs):
    """Every layer's values. Inputs of one byte are features, and go through `first_layer.h`."""
    values = [inputs]
    for place in range(0, len(weights), 2):
        if values[-1].dtype == np.int8:
            value = np.empty((len(inputs), WIDTHS[1]), "f")
            call("first_forward", len(inputs), inputs, aligned(weights[0]), weights[1], value)
        else:
            value = values[-1] @ weights[place]
            value += weights[place + 1]
        values.append(np.maximum(value, 0, out=value) if place + 2 < len(weights) else value)
    return values


def backward(weights, values, slope, from_critic=None):
    """The gradients of the weights, and the slope at the first layer's sums."""
    gradients = []
    for layer in reversed(range(len(values) - 1)):
        if values[layer].dtype == np.int8:
            gradient = aligned(np.zeros_like(weights[0]))
            call("first_backward", len(slope), values[0], slope, gradient)
        else:
            gradient = values[layer].T @ slope
        gradients[:0] = gradient, np.ones(len(slope), "f") @ slope
        if layer:
            slope = slope @ weights[2 * layer].T
            if from_critic is not None and layer == len(values) - 2:
                slope += from_critic
            slope *= values[layer] > 0
    return gradients, slope


def sigmoid(logits):
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class Learner:
    """The critic also sees the hidden cards. It only judges moves, and is not kept."""

    def __init__(self, random):
        self.policy, self.critic = layers(WIDTHS, random), layers(CRITIC_WIDTHS, random)
        self.average = [weights.copy() for weights in self.policy]
        self._moments = [np.zeros((2, *w.shape), "f") for w in self.policy + self.critic]
        self._steps = 0

    def think(self, features, hidden, open_):
        """Each move's chance and its logarithm, and the layers of the policy and the critic."""
        values = forward(self.policy, features)
        judged = forward(
            self.critic, np.hstack([values[-2], np.multiply(hidden, 1 / ON, dtype="f")])
        )
        logs = np.clip(values[-1][:, :CHOICES], -30, 30)
        chances = np.exp(logs) * open_
        total = (chances @ np.ones(CHOICES, "f"))[:, None]
        chances /= total
        logs -= np.log(total)
        return chances, logs, values, judged

    def improve(self, features, hidden, open_, chosen, old_log, advantage, target, mixing, rate):
        chances, logs, values, judged = self.think(features, hidden, open_)
        rows = np.arange(len(chosen))
        ratio = np.exp(logs[rows, chosen] - old_log)
        push = advantage * ratio * np.where(advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
        entropy = -np.einsum("ij,ij->i", chances, logs)
        slope, outputs = np.empty_like(values[-1]), values[-1]
        slope[:, :CHOICES] = chances * (mixing * logs + (push + mixing * entropy)[:, None])
        slope[rows, chosen] -= push
        slope[:, WINS] = WINS_WEIGHT * (sigmoid(outputs[:, WINS]) - target)
        slope[:, HOLDS:] = HOLDS_WEIGHT * (sigmoid(outputs[:, HOLDS:]) - (hidden[:, :5] > 0))
        error = CRITIC_WEIGHT / 4 * (sigmoid(judged[-1]) - target[:, None])
        of_critic, inner = backward(self.critic, judged, error)
        shared = inner @ self.critic[0][: WIDTHS[-2]].T
        self._adam(backward(self.policy, values, slope, shared)[0] + of_critic, rate)
        for average, weights in zip(self.average, self.policy, strict=True):
            average += AVERAGING * (weights - average)
        return entropy.mean()

    def _adam(self, gradients, rate):
        self._steps += 1
        rate *= (1 - 0.998**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        everything = zip(self.policy + self.critic, gradients, self._moments, strict=True)
        for weights, gradient, (mean, square) in everything:
            gradient += 1e-9  # or an idle unit's moments become subnormal, which is slow
            mean += 0.1 * (gradient - mean)
            square += 0.002 * (gradient * gradient - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-2)
