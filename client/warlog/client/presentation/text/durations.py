"""Lengths of time in words, from seconds to a day."""

from warlog.rules.text import count

MINUTE, HOUR, DAY = 60, 3_600, 86_400


def duration_text(seconds: int) -> str:
    """Such as "90 seconds" or "7 hours 59 minutes". From an hour up, odd seconds are left out."""
    if seconds <= 2 * MINUTE:
        return count(seconds, "second")
    parts = {
        "day": seconds // DAY,
        "hour": seconds % DAY // HOUR,
        "minute": seconds % HOUR // MINUTE,
        "second": seconds % MINUTE if seconds < HOUR else 0,
    }
    return " ".join(count(number, unit) for unit, number in parts.items() if number)
