"""What this machine keeps: the data folder, with its keys, tickets, receipts and added maps."""
