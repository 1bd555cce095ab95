"""What is written once for all engines: choosing one, tasks, threads, limits and checkpoints."""
