"""Writes densities.txt, with mpmath: python3 densities.py [ROWS] > densities.txt

A line has a kernel's name, its arguments, its value, and its derivative by each argument. The formulas are those of
the manual, in 120 digits so that they can afford to cancel. The derivatives are central differences.
"""

import random
import sys

from mpmath import besseli, beta, cos, exp, expm1, inf, log, log1p, loggamma, mp, mpf, ncdf, npdf, pi, sin, sqrt

mp.dps = 120
rng = random.Random(1)


def short(x):
    return float(f"{x:.6g}")


def between(low, high):
    return short(rng.uniform(low, high))


def size(low, high):
    """A number between two powers of ten."""
    return short(10 ** rng.uniform(low, high))


def signed(low, high):
    return rng.choice([-1, 1]) * size(low, high)


def either(*numbers):
    return rng.choice(numbers)


def start():
    return either(between(0.01, 0.99), between(0.01, 0.99), size(-9, -1), 1 - size(-9, -1))


def log_cdf(x):
    return log(ncdf(x)) if x < 0 else log1p(-ncdf(-x))


def mass(low, high):
    return ncdf(high) - ncdf(low) if low < 0 else ncdf(-low) - ncdf(-high)


def psi(z):
    return z * ncdf(z) + npdf(z) if z > -inf else 0


def student(x, df, mean, scale):
    height = loggamma((df + 1) / 2) - loggamma(df / 2) - log(df * pi) / 2 - log(scale)
    return height - (df + 1) / 2 * log1p(((x - mean) / scale) ** 2 / df)


def exgaussian(x, mean, sd, tau):
    return (sd / tau) ** 2 / 2 - (x - mean) / tau + log_cdf((x - mean) / sd - sd / tau) - log(tau)


def stretched_beta(x, a, b, lo, hi):
    return log((x - lo) ** (a - 1) * (hi - x) ** (b - 1) / (hi - lo) ** (a + b - 1) / beta(a, b))


def clamped_normal(lo, hi, mean, sd):
    return mean + sd * (psi((lo - mean) / sd) - psi((mean - hi) / sd))


def clamped_lognormal(lo, hi, mean, sd):
    a, b = ((log(end) - mean) / sd if end > 0 else -inf for end in (lo, hi))
    ends = (lo * ncdf(a) if lo > 0 else 0) + (hi * ncdf(-b) if hi < inf else 0)
    return ends + exp(mean + sd**2 / 2) * mass(a - sd, b - sd)


def wiener(level, x, v, a, w, delay, eta=0):
    v, w = (-v, 1 - w) if level > 0.5 else (v, w)
    t = x - delay
    u = t / a**2
    if u < 1:
        f = sum((w + 2 * k) * exp(-((w + 2 * k) ** 2) / (2 * u)) for k in range(-9, 10)) / sqrt(2 * pi * u**3)
    else:
        f = pi * sum(k * exp(-((k * pi) ** 2) * u / 2) * sin(k * pi * w) for k in range(1, 9))
    spread = 1 + eta**2 * t
    return log(f / a**2 / sqrt(spread)) + ((eta * a * w) ** 2 - 2 * v * a * w - v**2 * t) / (2 * spread)


def upper(v, a, w):
    return expm1(-2 * v * a * w) / expm1(-2 * v * a) if v else w


def wiener_choice(level, v, a, w):
    chances = upper(-v, a, 1 - w), upper(v, a, w)
    other, own = chances if level > 0.5 else reversed(chances)
    return log(own) if own < 0.5 else log1p(-other)


def wiener_mean(v, a, w, delay):
    return delay + (a * (upper(v, a, w) - w) / v if v else a**2 * w * (1 - w))


def wald_survival(t, v, b):
    return log(ncdf((b - v * t) / sqrt(t)) - exp(2 * v * b) * ncdf(-(b + v * t) / sqrt(t)))


def ballistic_density(t, v, sd, a, b):
    low, high = (b - a - t * v) / (t * sd), (b - t * v) / (t * sd)
    return log((v * mass(low, high) + sd * (npdf(low) - npdf(high))) / a)


def ballistic_survival(t, v, sd, a, b):
    return log(t * sd * (psi((b - t * v) / (t * sd)) - psi((b - a - t * v) / (t * sd))) / a)


def any_finishes(*logs):
    return log(-expm1(sum(log1p(-exp(x)) for x in logs)))


def score():
    return either(between(-40, 40), between(-5, 5), signed(-9, 0))


def drift():
    return either(between(-5, 5), between(-5, 5), signed(-12, 0), signed(0, 3), 0.0)


def passage():
    a, delay = size(-1, 1), between(0, 0.5)
    u = either(size(-2.7, 0.7), between(0.3, 0.7), size(-6, 4))
    return either(0, 1), delay + short(u * a * a), drift(), a, start(), delay


def wald():
    t = either(size(-1, 1), size(-5, 5))
    m, h = either(drift(), between(-100, 100)), either(size(-1, 1), size(-10, 2))
    return t, short(m / t**0.5), short(either(h, h, abs(m) + size(-2, 0.5)) * t**0.5)


def ballistic():
    t, sd, width = size(-2, 2), size(-2, 1), either(size(-1.5, 1), size(-10, 2))
    a = short(width * t * sd)
    b = a + either(0, short(size(-3, 2) * t * sd), short(size(-1, 1) * t * sd))
    return t, short((b - a * rng.random()) / t - score() * sd), sd, a, b


def lognormal():
    """The scores are not tiny: there the rounding of log t would be all that is measured."""
    t, sd = size(-3, 3), size(-2, 1)
    return t, short(float(log(t)) + sd * either(between(-5, 5), between(-200, 200))), sd


def ends():
    lo = between(-2, 3)
    return either(lo, lo, -inf), either(lo + size(-2, 2), lo + size(-1, 1), inf), between(-4, 4), size(-2, 1.5)


def stretched():
    lo, width = between(-5, 5), size(-1, 2)
    return lo + width * start(), size(-1, 2), size(-1, 2), lo, lo + width


KERNELS = {
    "cdf": (mp.workdps(480)(ncdf), lambda: [score()]),
    "log_cdf": (log_cdf, lambda: [either(score(), score(), -size(1, 9))]),
    "sin": (sin, lambda: [either(between(-7, 7), signed(-9, 12), float(pi * rng.randrange(10**5)))]),
    "cos": (cos, lambda: [either(between(-7, 7), signed(-9, 12), float(pi * (rng.randrange(10**5) + 0.5)))]),
    "student": (
        student,
        lambda: (either(score(), score(), signed(0, 200)), either(size(-1, 2), size(-5, 14)), score(), size(-2, 2)),
    ),
    "exgaussian": (exgaussian, lambda: (score(), between(-1, 1), size(-2, 1), either(size(-2, 1), size(-12, 4)))),
    "von_mises": (
        lambda x, mean, kappa: kappa * cos(x - mean) - log(2 * pi * besseli(0, kappa)),
        lambda: (score(), either(0.0, between(-4, 4)), either(0.0, between(0, 40), between(15, 25), size(-9, 9))),
    ),
    "stretched_beta": (stretched_beta, stretched),
    "clamped_normal": (clamped_normal, ends),
    "clamped_lognormal": (clamped_lognormal, ends),
    "wiener": (wiener, passage),
    "drifting_wiener": (wiener, lambda: (*passage(), either(0.0, size(-1, 0.5), size(-6, 2)))),
    "wiener_choice": (wiener_choice, lambda: (either(0, 1), drift(), size(-1, 1), start())),
    "wiener_mean": (wiener_mean, lambda: (drift(), size(-1, 1), start(), between(0, 0.5))),
    "wald_density": (lambda t, v, b: log(b / sqrt(2 * pi * t**3)) - (b - v * t) ** 2 / (2 * t), wald),
    "wald_survival": (wald_survival, wald),
    "ballistic_density": (ballistic_density, ballistic),
    "ballistic_survival": (ballistic_survival, ballistic),
    "lognormal_density": (lambda t, mean, sd: log(npdf(log(t), mean, sd) / t), lognormal),
    "lognormal_survival": (lambda t, mean, sd: log_cdf((mean - log(t)) / sd), lognormal),
    "any_finishes": (any_finishes, lambda: [-size(*span) for span in [either((-12, 1), (-1, 1), (2, 3.5))] * 3]),
}


def slope(formula, point, i):
    if abs(point[i]) == inf:
        return 0
    step = (abs(point[i]) or 1) * mpf(10) ** -35
    above, below = ([*point[:i], point[i] + shift, *point[i + 1 :]] for shift in (step, -step))
    return (formula(*above) - formula(*below)) / (2 * step)


for name, (formula, arguments) in KERNELS.items():
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 48):
        point = [mpf(x) for x in arguments()]
        slopes = [f"{float(slope(formula, point, i)):.15g}" for i in range(len(point))]
        print(name, *(float(x) for x in point), float(formula(*point)), *slopes)
