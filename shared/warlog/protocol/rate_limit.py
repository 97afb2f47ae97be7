"""A token bucket, for the rates in `limits.py`."""


class RateLimit:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left = burst
        self._counted_at = float("-inf")

    def spend(self, amount: float, now: float) -> bool:
        """False, and nothing is spent, if that would go over the limit."""
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if amount > self._left:
            return False
        self._left -= amount
        return True
