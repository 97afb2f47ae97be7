"""What this machine keeps: the data folder, tickets to seats, and receipts."""
