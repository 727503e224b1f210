"""The kernels of the fit: coordinate descent on the logistic loss, one class at a time.

Only one class's scores need exist at any moment, so memory does not grow with documents times classes. Sums
over documents are in whole numbers, so they are the same in any order and the compiler may vectorise them.
Work on 32-bit numbers has loops of its own: one 64-bit number in a loop halves the width of its vectors.
"""

from typing import Any

import numpy as np
from numpy import float32 as single
from numpy import uint64 as unsigned  # numba checks a signed index for wrapping, and then cannot vectorise

from baca_gui.kernels import is_set, kernel

UNIT = 2.0**24
BASELINE_RIDGE = 0.1
# Chances are worked out in whole vectors of this many, so the scratch rows are this much longer.
LANES = 16


@kernel
def _whole(value: Any) -> Any:
    """In `UNIT`s, for a value below 128."""
    return np.int32(value * single(UNIT))


@kernel
def _exp(power: Any) -> Any:
    """To six digits. The library's own is a call, which no loop can be vectorised around."""
    twos = min(max(power, single(-80)), single(80)) * single(1.44269504)
    whole = np.int32(twos + single(127.5))
    part = twos - single(np.int32(whole - 127))
    low = single(1) + part * single(0.69314697)
    high = single(0.24022120) + part * single(0.05550713)
    square = part * part
    series = low + square * (high + square * (single(0.00967554) + part * single(0.00132765)))
    return series * np.int32(whole << 23).view(np.float32)


@kernel
def _log(value: Any) -> Any:
    bits = single(value).view(np.int32)
    twos = np.int32(bits - 0x3F3504F3) >> 23
    near_one = np.int32(bits - (twos << 23)).view(np.float32)
    ratio = (near_one - single(1)) / (near_one + single(1))
    square = ratio * ratio
    series = single(2) + square * (single(2 / 3) + square * (single(2 / 5) + square * single(2 / 7)))
    return single(np.int32(twos)) * single(0.69314718) + ratio * series


@kernel
def _chance(logit: Any) -> Any:
    return single(1) / (single(1) + _exp(-logit))


@kernel
def _moments(chance: Any, value: Any) -> Any:
    """The mean and variance, in `UNIT`s, of a value that counts with this chance."""
    return _whole(chance * value), _whole(chance * value * (single(1) - chance) * value)


@kernel
def _damped(step: float, reach: float) -> float:
    """Newton's step, shortened so that it moves no score so far that the curvature is another."""
    return step / (1 + 0.4 * abs(step) * reach)


@kernel
def tally(postings: Any, columns: Any, inside: Any, hits: Any, pull: Any, reach: Any, cancel: Any) -> None:
    """For each column: its documents `inside`, the sum of its values there, and its typical value."""
    starts, documents, values = postings
    for rule in range(len(columns)):
        if is_set(cancel):
            return
        count, own, total, squares = 0, 0, 1, 0
        for entry in range(unsigned(starts[columns[rule]]), unsigned(starts[columns[rule] + 1])):
            value, member = _whole(values[entry]), inside[documents[entry]]
            count += 1 if member else 0
            own += value if member else 0
            total += value
            squares += _whole(values[entry] * values[entry])
        hits[rule], pull[rule], reach[rule] = count, own / UNIT, squares / total


@kernel
def vote(postings: Any, column: int, weight: Any, logit: Any) -> None:
    starts, documents, values = postings
    for entry in range(unsigned(starts[column]), unsigned(starts[column + 1])):
        logit[documents[entry]] += weight * values[entry]


@kernel
def sweep(
    postings: Any,
    rules: Any,
    classes: Any,
    rivals: bool,
    margin: float,
    begun: bool,
    sweeps: int,
    min_gain: float,
    totals: Any,
    scratch: Any,
    scores: Any,
    cancel: Any,
) -> float:
    """Improve each class's weights and baseline in turn, until a sweep lowers the loss by less than
    `min_gain`. Returns about how much the last one did.

    Where the classes are `rivals`, `totals[0]` holds each document's sum of exp(score) over all of them.
    `scores`, classes by documents, may be empty. Once `begun`, both are as the last call left them.
    """
    starts, documents, values = postings
    columns, weight, pull, reach, ridge, centre, lowest, highest, curvature = rules
    rule_starts, member_starts, members, baselines = classes
    size = totals.shape[1]
    logit, offset, spare, ahead, behind = scratch[0], scratch[1], scratch[2], totals[0], totals[1]
    gain, known = 0.0, begun and len(scores) > 0
    # Among rivals, a first sweep that moves nothing adds up the totals.
    for number in range(-1 if rivals and not begun else 0, sweeps):
        moving = number >= 0
        gain = 0.0
        for document in range(size):
            behind[document] = 0
        for label in range(len(baselines)):
            own = range(unsigned(rule_starts[label]), unsigned(rule_starts[label + 1]))
            baseline = single(baselines[label])
            if known:
                for document in range(size):
                    logit[document] = scores[label, document]
            else:
                for document in range(size):
                    logit[document] = baseline
                for member in range(member_starts[label], member_starts[label + 1]):
                    logit[members[member]] -= single(margin)
                for rule in own:
                    if weight[rule] != 0 and not is_set(cancel):
                        vote(postings, columns[rule], single(weight[rule]), logit)
            if is_set(cancel):
                return 0.0

            if moving:
                if rivals:
                    for document in range(size):
                        spare[document] = _exp(logit[document])
                    for document in range(size):
                        # The floor hides rounding where this class held nearly all; `behind` starts afresh.
                        ahead[document] = max(ahead[document] - spare[document], ahead[document] * 1e-7)
                        offset[document] = ahead[document] + behind[document] + 1e-30
                    for document in range(size):
                        offset[document] = _log(offset[document])
                        logit[document] -= offset[document]

                for rule in own:
                    if is_set(cancel):
                        return 0.0
                    expected, spread = 0, 0
                    start = unsigned(starts[columns[rule]])
                    support = starts[columns[rule] + 1] - starts[columns[rule]]
                    if 2 * support < LANES:
                        for entry in range(start, start + unsigned(support)):
                            mean, variance = _moments(_chance(logit[documents[entry]]), values[entry])
                            expected, spread = expected + mean, spread + variance
                    else:
                        for place in range(support):
                            spare[place] = logit[documents[start + unsigned(place)]]
                        for place in range((support + LANES - 1) // LANES * LANES):
                            spare[place] = _chance(spare[place])
                        for place in range(support):
                            mean, variance = _moments(spare[place], values[start + unsigned(place)])
                            expected, spread = expected + mean, spread + variance
                    slope = pull[rule] - expected / UNIT - ridge[rule] * (weight[rule] - centre[rule])
                    curvature[rule] = spread / UNIT + ridge[rule]
                    wanted = weight[rule] + _damped(slope / curvature[rule], reach[rule])
                    wanted = min(max(wanted, lowest[rule]), highest[rule])
                    if wanted != weight[rule]:
                        gain += (wanted - weight[rule]) * slope / 2
                        vote(postings, columns[rule], single(wanted - weight[rule]), logit)
                        weight[rule] = wanted

                expected, spread = 0, 0
                for document in range(size):
                    spare[document] = _chance(logit[document])
                for document in range(size):
                    mean, variance = _moments(spare[document], single(1))
                    expected, spread = expected + mean, spread + variance
                slope = member_starts[label + 1] - member_starts[label] - expected / UNIT
                slope -= BASELINE_RIDGE * baselines[label]
                baselines[label] += _damped(slope / (spread / UNIT + BASELINE_RIDGE), 1.0)
                gain += (baselines[label] - baseline) * slope / 2

            change = single(baselines[label]) - baseline
            for document in range(size if len(scores) else 0):
                scores[label, document] = logit[document] + offset[document] + change
            if rivals:
                for document in range(size):
                    spare[document] = _exp(logit[document] + offset[document] + change)
                for document in range(size):
                    behind[document] += spare[document]
        for document in range(size):
            ahead[document] = behind[document]
        known = len(scores) > 0
        if moving and gain < min_gain:
            break
    return gain
