"""Work on several processes: torchrun's ranks, and pools of jobs."""
