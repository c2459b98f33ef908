#!/usr/bin/env python3
"""Writes a noisy signal for one of the receivers beside this file, and prints the bits that it carries.

The signal has 48,000 complex samples a second, 6,000 bits a second, and a carrier near 9 kHz.
"""

import argparse
import cmath
import itertools
import math
import operator
import random
import struct

SAMPLE_RATE = 48000
SYMBOL = 8  # samples
CARRIER = 9020  # the receivers expect 9,000
DEVIATION = 3000
PADDING = 100  # bits at each end, while a receiver locks and its filters drain


def root_raised_cosine(t: float, alpha: float = 0.35) -> float:
    if t == 0:
        return 1 - alpha + 4 * alpha / math.pi
    above = math.sin(math.pi * t * (1 - alpha)) + 4 * alpha * t * math.cos(math.pi * t * (1 + alpha))
    return above / (math.pi * t * (1 - (4 * alpha * t) ** 2))


def ask(bits: list[int]) -> list[complex]:
    return [bit for bit in bits for _ in range(SYMBOL)]


def fsk(bits: list[int]) -> list[complex]:
    steps = (math.tau * DEVIATION / SAMPLE_RATE * (2 * bit - 1) for bit in bits for _ in range(SYMBOL))
    return [cmath.rect(1, phase) for phase in itertools.accumulate(steps)]


def psk(bits: list[int]) -> list[complex]:
    """A 1 turns the phase over, so that the receiver need not know which phase is which."""
    pulse = [root_raised_cosine(n / SYMBOL - 4) for n in range(8 * SYMBOL + 1)]
    samples = [0j] * (len(bits) * SYMBOL + len(pulse))
    for index, state in enumerate(itertools.accumulate(bits, operator.xor)):
        for n, tap in enumerate(pulse):
            samples[index * SYMBOL + n] += tap * (1 - 2 * state)
    return samples


def main() -> None:
    modulators = {"ask": ask, "fsk": fsk, "psk": psk}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=modulators)
    parser.add_argument("--out", required=True, help="the file of complex floats")
    parser.add_argument("--bits", type=int, default=64)
    parser.add_argument(
        "--noise", type=float, default=0.25, help="its deviation in each part; the signal's size is 1"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    bits = [draw.getrandbits(1) for _ in range(options.bits + 2 * PADDING)]
    with open(options.out, "wb") as file:
        for n, sample in enumerate(modulators[options.kind](bits)):
            sent = sample * cmath.rect(1, 1 + math.tau * CARRIER / SAMPLE_RATE * n)
            file.write(
                struct.pack("<2f", draw.gauss(sent.real, options.noise), draw.gauss(sent.imag, options.noise))
            )
    print(*bits[PADDING:-PADDING], sep="")


if __name__ == "__main__":
    main()
