"""The dynamic programme that chooses the breaks of cues and of lines together."""

from typing import Any

_CUE, _LINE = 1.0, 0.25  # what one more of each costs
_UNEVEN = 0.8  # for a line of full length, among others; the square favours lines of like length
_SHARED = 1.5  # two speakers in one cue
_BRIEF, _FAST, _TINY = 12.0, 1.5, 1.0
_TINY_WIDTH = 12
_DASH = 2  # characters
_NEVER = 1e18


def choose_breaks(
    words: Any, limits: Any, best: Any, previous: Any, line_starts: Any, cost: Any, came_from: Any
) -> None:
    """Fills `previous[j]`, the first word of the best cue that ends before word j, and `line_starts[j]`, its lines'.

    The arguments are arrays or, when it runs uncompiled, lists. `words` has a row for each of its columns.
    """
    width, space, name, start, end, turn, forced, cue_cost, line_cost, inside_cost = words
    max_lines, max_width, min_seconds, max_seconds, max_speed, dashes = limits
    count, lines, reach = len(width), int(max_lines), len(cost[0]) - 1
    for first in range(count):
        for line in range(lines + 1):
            for taken in range(reach + 1):
                cost[line][taken] = _NEVER
        cost[0][0] = 0.0
        for line in range(lines):
            for taken in range(min(reach, count - first)):
                opening = first + taken
                so_far = cost[line][taken]
                if so_far >= _NEVER or (line > 0 and (forced[opening - 1] or (turn[opening] and line > 1))):
                    continue
                shared = line > 0 and turn[opening] > 0
                used = name[opening] + (_DASH * dashes if shared else 0) - space[opening]
                characters = 0.0
                if line > 0:
                    for word in range(first, opening):
                        characters += width[word] + space[word]
                    if shared and dashes and characters - space[first] + _DASH > max_width:
                        continue
                    so_far += _LINE + (_SHARED if shared else line_cost[opening - 1])
                for last in range(opening, min(first + reach, count)):
                    used += width[last] + space[last]
                    if last > opening and (used > max_width or turn[last] or forced[last - 1]):
                        break
                    if last > first and end[last] - start[first] > max_seconds:
                        break
                    if last > opening:
                        so_far += inside_cost[last - 1]
                    uneven = _UNEVEN * (used / max_width) ** 2
                    if not shared and so_far + uneven < cost[line + 1][last + 1 - first]:
                        cost[line + 1][last + 1 - first] = so_far + uneven
                        came_from[line + 1][last + 1 - first] = taken
                    room = min(start[last + 1] - start[first], max_seconds) if last + 1 < count else max_seconds
                    total = best[first] + so_far + (uneven if line > 0 else 0.0) + _CUE + cue_cost[last]
                    if room < min_seconds:
                        total += _BRIEF * (1.3 - room / min_seconds)
                    total += _FAST * min(max((characters + used) / max(room, 0.1) / max_speed - 1, 0.0), 2.0)
                    total += _TINY * max(1 - (characters + used) / _TINY_WIDTH, 0.0)
                    if total < best[last + 1]:
                        best[last + 1], previous[last + 1] = total, first
                        place = taken
                        for earlier in range(lines - 1, -1, -1):
                            line_starts[last + 1][earlier] = first + place if earlier <= line else -1
                            if 0 < earlier <= line:
                                place = came_from[earlier][place]
