"""What a game looks like afterwards: its course, its key moments and each player's dice."""

from warlog.projections.report.build import Report as Report, build_report as build_report
