"""The attempts at `cheapest`. They share one `Incumbents`: the best solutions so far, and a bound."""
