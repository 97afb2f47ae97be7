"""What a game looks like afterwards: its course, its key moments and each player's luck."""

from warlog.report.summary import Report, build_report

__all__ = ["Report", "build_report"]
