"""The group's own event log: its people, their devices, and the game that they are playing tonight."""
