"""What an engine offers: the batch, its snapshots and its replays."""
